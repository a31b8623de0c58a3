#pragma once

#include "analysis/cost/workload.h"

namespace warplint::engine {

/// `count` look-ups as they are, and with the table in shared memory.
SiteLoad loadOf(const Gpu &gpu, const Site &site, const Lookup &lookup, double count,
                const Geometry &geometry, const Device &device);

} // namespace warplint::engine
