#pragma once

#include "analysis/cost/scopes.h"
#include "analysis/predict/forecast.h"

namespace warplint::engine {

/// The share of reuse that a cache catches, when `between` bytes are used from one use to the next.
/// L1's falls with the square of the excess, and L2's much more steeply.
double l1HitRate(double between, const Geometry &geometry);
double l2HitRate(double between, const Device &device);

/// What one array's loads, or its stores, move behind the caches.
struct StreamTraffic {
  /// From L2 to L1. Stores pass through L1 as they are, and have none.
  Footprint l2;
  double dramReads = 0, dramWrites = 0;
  /// The lines that those sectors lie in.
  double dramLines = 0;
  /// The sectors that a warp has to wait for, from L2 or beyond, and from DRAM. A warp that shares
  /// a miss with others waits like them.
  double awaitedL2 = 0, awaitedDram = 0;
  /// How many of a pair of sectors from DRAM are used, in the mean.
  double sectorsOfPair = 1;
};

struct ArrayUse {
  /// If several loops read an array in turn, each loop has a `Pass`, which holds its traffic, and
  /// one `Sum` holds the distinct sectors of all. Any other array has one `Whole`.
  enum class Role { Whole, Pass, Sum };

  Role role = Role::Whole;
  /// All load, or all store. Atomics are among the stores.
  std::vector<unsigned> sites;
  bool isRead = true;
  /// The distinct sectors of a warp, a block, a wave and the launch.
  std::array<double, 4> sectors{};
  /// The distinct bytes of the scenario.
  double bytes = 0;
  /// As it is, and if the same bytes lay without gaps.
  StreamTraffic actual, packed;
};

/// Follows the requests of global `sites` through L1 and L2. `sectors` is as for `Stream`.
std::vector<ArrayUse> followCaches(const PreparedKernel &kernel, const Run &run,
                                   const Geometry &geometry, const Device &device,
                                   std::vector<unsigned> sites, llvm::ArrayRef<double> sectors);

} // namespace warplint::engine
