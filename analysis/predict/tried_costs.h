#pragma once

#include "analysis/report/check.h"

#include <map>

namespace warplint::engine {

/// What a remedy's trial left of the accesses that it touches: by their numbers in the launch,
/// their sectors or wavefronts afterwards over those before.
using CostShares = std::map<unsigned, double>;

/// For the best remedy of each finding, by its check and the report's access that it was tried for.
using TriedCosts = std::map<std::pair<Check, unsigned>, CostShares>;

} // namespace warplint::engine
