#pragma once

// What a remedy makes of a launch, where its edit was not compiled.

#include "analysis/cost/timing.h"
#include "analysis/predict/tried_costs.h"
#include "analysis/report/remedy.h"

namespace warplint::engine {

/// A launch after a change: the sites `cured`, which are sorted, have their cured demands.
struct Cure {
  Workload workload;
  std::vector<unsigned> cured;
};

/// `sites` become ideal, unless `shares` tells what the remedy leaves of them. The remedy's own
/// instructions are added, and the threads that it adds share the work.
Cure cureOf(Workload workload, const std::vector<unsigned> &sites, const Remedy &remedy,
            const CostShares &shares, const Device &device);

} // namespace warplint::engine
