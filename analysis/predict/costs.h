#pragma once

#include "analysis/hardware/gpu.h"
#include "analysis/kernel/site.h"
#include "analysis/warp/tally.h"

#include <map>

namespace warplint::engine {

/// A request of the class. Its addresses count from the start of their object.
Request requestOf(const Site &site, const Pattern &pattern, uint64_t address);

/// What a request of the site costs.
Counts countFor(const Gpu &gpu, const Site &site, Request request);

/// The least and the most that each figure has been.
struct CountRange {
  Counts best, worst;

  void include(const Counts &counts);
  void include(const CountRange &range);
};

/// Asks the hardware models once for each class of requests, however many sites share it.
class Costs {
public:
  Costs(llvm::ArrayRef<Gpu> gpus, const std::deque<Pattern> &patterns)
      : gpus(gpus), patterns(patterns) {}

  /// One for each GPU. They hold until the next call.
  llvm::ArrayRef<Counts> of(const Site &site, unsigned pattern, uint64_t address);

  struct Shifted {
    /// On the first GPU.
    CountRange range;
    /// No figure changes, on any GPU.
    bool isSteady = true;
  };

  /// Over all addresses that have the low `sureBits` of this one, and are aligned for the site.
  const Shifted &whenShifted(const Site &site, unsigned pattern, uint64_t address,
                             unsigned sureBits);

private:
  llvm::ArrayRef<Gpu> gpus;
  const std::deque<Pattern> &patterns;
  llvm::DenseMap<uint64_t, unsigned> positions;
  std::vector<Counts> counts;
  std::map<std::pair<uint64_t, uint64_t>, Shifted> shifted;
};

/// What one request with these lanes costs at the least and at the most, whatever its addresses.
CountRange anyAddresses(const Gpu &gpu, const Site &site, LaneMask fewest, LaneMask most);

} // namespace warplint::engine
