#pragma once

// The JSON of `--format json`, which also carries outcomes between shards.

#include "analysis/report/outcome.h"

#include <llvm/Support/Error.h>

namespace warplint {

inline constexpr int reportFormatVersion = 1;

/// Writes all of `outcome`, with a line for each kernel, launch, access and finding.
void writeJson(const Outcome &outcome, llvm::raw_ostream &out);

void writeJson(const LaunchCost &cost, llvm::raw_ostream &out);

std::string toJson(const Outcome &outcome);

std::string toJson(const LaunchInfo &launch);

/// Reads what `writeJson` wrote. All indices in the result are valid.
llvm::Expected<Outcome> readJson(llvm::StringRef text);

} // namespace warplint
