#pragma once

#include "analysis/source/site.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace warplint::engine {

/// Marks a piece of inline PTX that is a single load.
inline constexpr const char *ptxLoadMetadata = "warplint.load";

/// Adds a site for each memory instruction in a piece of inline PTX. Writes its integer arithmetic
/// as IR, and makes the users of its outputs use that. Other outputs stay with the call.
void readInlinePtx(llvm::CallInst &call, std::vector<Site> &sites);

} // namespace warplint::engine
