#pragma once

#include "analysis/report/cost.h"

#include <string>

namespace warplint {

/// An HTML table with a bar for each level from L1 to DRAM, and one for the time, beside the same
/// if the findings were cured. It holds none of the user's text.
std::string drawTraffic(const LaunchCost &cost);

} // namespace warplint
