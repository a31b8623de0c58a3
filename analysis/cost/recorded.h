#pragma once

#include "analysis/cost/census.h"

namespace warplint::engine {

/// What a recording counted for each site whose requests depend on data. All are none if the launch
/// has no such counts, or if they are of other machine code.
using RecordedSites = std::vector<std::optional<Counts>>;
RecordedSites recordedSitesOf(const Kernel &kernel, const Forecast &forecast);

/// Where data decides how often a block runs, takes that from the counts of its sites. A block
/// without a site changes as those of its loop do. Returns whether that tells the trips of every
/// loop.
bool correctCensus(Census &census, const PreparedKernel &kernel, const Forecast &forecast,
                   const RecordedSites &recorded);

} // namespace warplint::engine
