#pragma once

#include "analysis/machine/thread.h"

namespace warplint::machine {

/// Gives tensor loads their sizes, from the bytes that their barriers expect (`expect_tx`). A run
/// of copies shares the bytes of the expectations before it equally, or of those after it in a
/// kernel that copies first. `transfers` are in the order of the code, and refer to `sites`.
void sizeTensorLoads(Builder &builder, Constants &constants, llvm::ArrayRef<Transfer> transfers,
                     std::vector<LiftedSite> &sites);

} // namespace warplint::machine
