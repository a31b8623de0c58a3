#pragma once

// Outcomes as bytes, for pipes and the cache: far quicker to read than JSON, and true to text that
// is not UTF-8. Only the build of warplint that packed an outcome can unpack it.

#include "analysis/report/outcome.h"

#include <llvm/Support/Error.h>

namespace warplint {

std::string pack(const Outcome &outcome);

/// Passes on the error of whatever was to deliver `bytes`.
llvm::Expected<Outcome> unpack(llvm::Expected<std::string> bytes);

/// Bytes that are equal just when the values are.
std::string pack(const Finding &finding);
std::string pack(const std::vector<Access> &accesses);

} // namespace warplint
