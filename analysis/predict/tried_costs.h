#pragma once

#include "analysis/report/check.h"

#include <map>

namespace warplint::engine {

/// For each access that a remedy's trial touched, by its number in the launch: its sectors or
/// wavefronts after the remedy, divided by those before.
using CostShares = std::map<unsigned, double>;

/// For the best remedy of each finding, by its check and the report's access that it was tried for.
using TriedCosts = std::map<std::pair<Check, unsigned>, CostShares>;

} // namespace warplint::engine
