#pragma once

#include "plugin/host/origins.h"
#include "plugin/host/variants.h"

namespace warplint::host {

/// Gives keys to the unknowns and buffers of the launches, in the order in which the program made
/// them. So a key does not depend on where in a launch its unknown stands.
void assignKeys(llvm::ArrayRef<const SymbolicLaunch *> launches, Origins &origins);

/// The launch in a form that outlives the syntax tree, with those of `facts` that bear on it.
std::shared_ptr<const symbolic::LaunchFunction>
functionOf(const SymbolicLaunch &launch, llvm::ArrayRef<Fact> facts, Origins &origins);

/// Adds the launch functions of `more` to `kept`.
void addFunctions(LaunchBackground &kept, const LaunchBackground &more);

} // namespace warplint::host
