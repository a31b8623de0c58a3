#pragma once

// The phrases that several formats share.

#include "analysis/report/outcome.h"
#include "support/wording.h"

#include <llvm/ADT/StringRef.h>

namespace warplint {

/// "grid 32x32, block 32x8, from the host code at transpose.cu:31".
std::string describeLaunch(const Launch &launch);

/// "global load, 4 B".
std::string describeKind(const Access &access);

/// The cost of one request on the report's GPU number `gpu`, actual over ideal: "32/4" on average,
/// "4-32" when only the bounds are known, "-" when nothing is.
std::string perRequest(const Report &report, const Access &access, size_t gpu = 0);

/// A kernel's name without its template arguments.
std::string plainName(const KernelInfo &kernel);

/// How much was analysed and found, and what was not, in a few sentences.
std::vector<std::string> summarise(const Outcome &outcome);

} // namespace warplint
