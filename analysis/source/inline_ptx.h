#pragma once

#include "analysis/source/ir_site.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace warplint::engine {

/// Adds a site for each memory instruction in a piece of inline PTX. Writes its integer arithmetic
/// as IR, and makes the users of its outputs use that. Other outputs stay with the call.
void readInlinePtx(llvm::CallInst &call, std::vector<IrSite> &sites);

} // namespace warplint::engine
