#pragma once

#include "analysis/cost/workload.h"

namespace warplint::engine {

/// L1 merges a store with the one before it, if both go to the same few lines and no other warp's
/// store comes between. This takes the merged stores out of the sites' demands on L2.
void mergeStores(const Kernel &kernel, const Run &run, llvm::MutableArrayRef<SiteLoad> loads);

} // namespace warplint::engine
