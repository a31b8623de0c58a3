#pragma once

#include "analysis/cost/workload.h"

namespace warplint::engine {

/// L1 joins a store with the one before it, if they go to the same few lines and no other warp's
/// comes between. Takes the stores that it saves out of the sites' demands on L2.
void mergeStores(const Kernel &kernel, const Run &run, llvm::MutableArrayRef<SiteLoad> loads);

} // namespace warplint::engine
