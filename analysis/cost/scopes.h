#pragma once

#include "analysis/cost/footprint.h"
#include "analysis/cost/geometry.h"

namespace warplint::engine {

/// A part of a launch whose requests may share what a cache holds.
struct Scope {
  /// How many consecutive blocks it spans, or 0 for a single warp.
  double blocks = 0;
  /// If set, this many innermost loops run to their ends, and each outer loop makes one trip. Else
  /// all loops run to their ends.
  std::optional<unsigned> loops;
};

/// What the sites of one array touch in a scope.
struct Reach {
  /// In one such scope, about the middle of the launch.
  Footprint once;
  /// Summed over all such scopes: the traffic behind a cache that holds just one.
  Footprint overall;
};

/// The loads, or the stores, of one array.
class Stream {
public:
  /// `sectors` has the sectors of all requests of each of the kernel's sites.
  Stream(const Kernel &kernel, const Run &run, const Geometry &geometry, const Region &region,
         llvm::ArrayRef<unsigned> sites, llvm::ArrayRef<double> sectors);

  Reach reach(const Scope &scope) const;

  /// The most loops that one of its sweeps runs through.
  unsigned depth() const { return deepest; }

private:
  struct Part {
    const Sweep *sweep;
    /// Its first request.
    llvm::SmallVector<Lattice, 1> lanes;
    double sectorsOfRequest;
    /// A run may pass a site several times, as in a loop that runs trip by trip. This sweep belongs
    /// to the pass that stands for the most requests.
    bool isMainVisit;
  };

  const std::vector<WarpSet> &runs;
  std::array<uint32_t, 3> grid;
  double warpsOfBlock;
  std::vector<Part> parts;
  /// The warp around which scopes are taken.
  std::array<uint64_t, launchSymbols> centre{};
  double allSectors = 0, regionBytes = 0;
  unsigned deepest = 0;
};

} // namespace warplint::engine
