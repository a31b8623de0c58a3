#pragma once

#include "analysis/machine/thread.h"

namespace warplint::machine {

/// Gives tensor loads their bytes, where the barriers tell them. The copies that follow some
/// expectations, or in a kernel that copies first, come before them, share those bytes equally.
/// `transfers` are in the order of the code, and refer to `sites`.
void sizeTensorLoads(Builder &builder, Constants &constants, llvm::ArrayRef<Transfer> transfers,
                     std::vector<LiftedSite> &sites);

} // namespace warplint::machine
