#pragma once

#include "analysis/cost/workload.h"

namespace warplint::engine {

struct SiteDemands {
  /// With their requests and demands.
  std::vector<SiteLoad> sites;
  std::vector<ArrayFootprint> arrays;
};

/// `passes` has, for each site, how often a warp runs its basic block.
SiteDemands demandsOf(const PreparedKernel &kernel, const Forecast &forecast,
                      llvm::ArrayRef<double> passes, const RecordedSites &recorded,
                      const Geometry &geometry, const Device &device);

} // namespace warplint::engine
