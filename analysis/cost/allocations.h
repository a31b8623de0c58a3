#pragma once

#include "analysis/kernel/kernel.h"
#include "analysis/warp/inputs.h"

namespace warplint::engine {

/// What the host code tells of a launch's memory, at the scenario's sizes.
struct Allocations {
  /// For each site, the bytes of the allocation that it points into. Infinite if they are not
  /// known.
  std::vector<double> ofSites;
  unsigned dynamicSharedBytes = 0;
};

Allocations allocationsOf(const Kernel &kernel, const Scenario &scenario);

} // namespace warplint::engine
