#pragma once

#include "analysis/warp/box.h"

#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace warplint::engine {

/// The requests that one pass over a site stands for: `out[blockIdx.x * 256 + threadIdx.x]` in 100
/// blocks has the strides {warp, 128 bytes, 8} and {block x, 1024 bytes, 100}.
struct Sweep {
  struct Stride {
    unsigned symbol = 0;
    int64_t step = 0;
    uint64_t extent = 1;
  };

  /// Index into `Tally::patterns`, and the address of the first request's first active lane.
  unsigned pattern = 0;
  uint64_t address = 0;
  /// Index into `Sweeps::runs`: the warps that the launch's symbols count.
  unsigned run = 0;
  /// How many passes over the site came before in that run.
  unsigned visit = 0;
  /// Of the symbols that take more than one value. Those of loops come first, from the inside out.
  llvm::SmallVector<Stride, 4> strides;
};

/// Where the requests of one site go, and who makes them.
struct SiteSweeps {
  /// Only for global memory. If there are too many, the first ones.
  std::vector<Sweep> kept;
  /// The addresses of all lanes lie between these two, if the first is not above the second.
  uint64_t lowest = ~uint64_t{0}, highest = 0;
  /// The warps that make a request, and those of them that are the first of their block.
  double warps = 0, firstWarps = 0;
};

/// Keeps the steps and extents that the tally folds into classes. It follows the tally's calls, and
/// is charged no steps: its work for each request is constant, and its memory is bounded.
class Sweeps {
public:
  explicit Sweeps(size_t siteCount);

  std::vector<SiteSweeps> sites;
  std::vector<WarpSet> runs;

  /// The requests from now on are those of the first of `warps`.
  void start(const WarpSet &warps);

  /// A request of any site, whose addresses may be opaque.
  void visit(unsigned site);

  /// The same request has known addresses. It is the tally's open request number `request`.
  void add(size_t request, unsigned site, unsigned pattern, uint64_t address, const Steps &step);

  void repeat(size_t mark, unsigned symbol, uint64_t extent);
  void commit(double times);
  void discard();

private:
  struct OpenSweep {
    size_t request;
    unsigned site;
    Sweep sweep;
    Steps step;
  };

  struct Visits {
    /// In the run number `run`, counted from 1.
    unsigned count = 0;
    uint64_t run = 0;
    /// Since the last commit.
    unsigned openSweeps = 0;
    double warps = 0, firstWarps = 0;
  };

  size_t mostKept;
  WarpSet current;
  uint64_t runCount = 0;
  bool isCurrentKept = false;
  std::vector<OpenSweep> open;
  std::vector<Visits> visits;
  std::vector<unsigned> visited;
  /// The values of the warp's number, and the blocks, that the open requests are repeated for.
  double warpExtent = 1, blockExtent = 1;
};

} // namespace warplint::engine
