#pragma once

#include "analysis/source/find_sites.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace warplint::engine {

/// Adds a site for each memory instruction in a piece of inline PTX. Writes its integer arithmetic
/// as IR, and makes the users of its outputs use that. Other outputs stay with the call.
/// What is no site goes to `found`.
void readInlinePtx(llvm::CallInst &call, std::vector<IrSite> &sites, FoundSites &found);

/// Lets the lanes that meet an `exit` in inline PTX return.
void branchAtExits(llvm::Function &kernel);

} // namespace warplint::engine
