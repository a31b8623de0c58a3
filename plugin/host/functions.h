#pragma once

#include "plugin/host/origins.h"
#include "plugin/host/variants.h"

namespace warplint::host {

/// Gives keys to all that the launches depend on, in the order in which the program came by it. A
/// key then does not depend on where in a launch its unknown stands.
void assignKeys(llvm::ArrayRef<const SymbolicLaunch *> launches, Origins &origins);

/// The launch in a form that outlives the syntax tree, with those of `facts` that bear on it.
std::shared_ptr<const symbolic::LaunchFunction>
functionOf(const SymbolicLaunch &launch, llvm::ArrayRef<Fact> facts, Origins &origins);

/// Lets `kept` stand for the calls of `more` too.
void addFunctions(LaunchBackground &kept, const LaunchBackground &more);

} // namespace warplint::host
