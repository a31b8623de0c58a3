#pragma once

#include "analysis/hardware/device.h"
#include "analysis/kernel/kernel.h"
#include "analysis/warp/run.h"

namespace warplint::engine {

/// How a launch lies on a device.
struct Geometry {
  std::array<uint32_t, 3> grid{1, 1, 1};
  double blocks = 1, warpsOfBlock = 1;
  /// The blocks that an SM holds at a time, and the blocks that all hold: a wave.
  double resident = 1, wave = 1;
  /// The blocks that an SM could hold, if the grid had enough.
  double capacity = 1;
  /// What shared memory leaves of an SM's L1.
  double l1Bytes = 0;
  /// The local memory of a thread, as far as it is used.
  double localBytes = 0;
};

Geometry geometryOf(const Kernel &kernel, const Scenario &scenario, const Run &run,
                    const Device &device);

/// Addresses from `lowest` to before `end`, and the sites that use them.
struct Region {
  uint64_t lowest = 0, end = 0;
  std::vector<unsigned> sites;
};

/// Joins those of `sites` whose addresses overlap. That tells arrays apart without their names.
std::vector<Region> regionsOf(const Kernel &kernel, const Run &run, std::vector<unsigned> sites);

} // namespace warplint::engine
