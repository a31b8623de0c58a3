#pragma once

#include "analysis/cost/workload.h"

namespace warplint::engine {

struct Timing {
  double nanoseconds = 0;
  Limit limit = Limit::Launch;
  /// Of all sites.
  Demand demand;
};

/// Times a workload. A kernel may have thousands of findings, so the work for each follows its own
/// sites alone.
class Timer {
public:
  /// `base` chooses one of each site's demands.
  Timer(const Workload &workload, const Device &device, Demand SiteLoad::*base = &SiteLoad::actual);

  /// If the sites `cured`, which are sorted, had their cured demands instead.
  Timing time(llvm::ArrayRef<unsigned> cured = {}) const;

private:
  double waitingCycles(const LoadRound &round, llvm::ArrayRef<unsigned> cured) const;

  const Workload &workload;
  const Device &device;
  Demand SiteLoad::*base;
  /// Of the launch, and of its busiest SM.
  Demand all, sm;
  /// For each load round, and for all.
  std::vector<double> waits;
  double waiting = 0;
  /// For each site.
  std::vector<std::optional<unsigned>> rounds;
};

} // namespace warplint::engine
