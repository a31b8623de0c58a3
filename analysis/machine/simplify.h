#pragma once

#include "analysis/machine/parameters.h"

#include <llvm/IR/ValueHandle.h>

namespace warplint::machine {

/// Takes out the ways into traps, so that the code behind an assertion does not depend on its
/// condition. Returns an anchor for each, whose predicate holds in the lanes that would take it.
std::vector<llvm::WeakVH> cutOffTraps(Builder &builder);

/// Brings freshly lifted IR into the form that `Kernel` describes, with the arithmetic of the
/// source recovered. Only what anchors and branches depend on is kept, and no anchor that no lane
/// can use. `adjust` is called once addresses have 64 bits.
/// Returns whether the control flow was reducible.
bool simplify(Builder &builder, Parameters &parameters, llvm::function_ref<void()> adjust);

} // namespace warplint::machine
