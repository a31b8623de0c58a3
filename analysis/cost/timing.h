#pragma once

#include "analysis/cost/workload.h"

namespace warplint::engine {

struct Timing {
  double nanoseconds = 0;
  Limit limit = Limit::Launch;
  /// Of all sites.
  Demand demand;
};

/// `demandOf` chooses one of each site's demands.
Timing timeOf(const Workload &workload, const Device &device,
              llvm::function_ref<const Demand &(const SiteLoad &)> demandOf);

} // namespace warplint::engine
