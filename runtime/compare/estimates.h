#pragma once

#include "runtime/compare/verification.h"

namespace warplint {

/// Sums the costs of one kernel's launches. No measurement goes into a cost.
class CostSums {
public:
  void add(const std::optional<LaunchCost> &cost, const Counters &counters);

  /// Sets the kernel's `cost` and `estimates`.
  void finish(VerifiedKernel &kernel) const;

private:
  /// Of all launches, and of those with counters.
  LaunchCost all, counted;
  Counters measured;
  bool isWhole = true;
};

} // namespace warplint
