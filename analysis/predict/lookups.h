#pragma once

#include "analysis/predict/forecast.h"

namespace warplint::engine {

/// Runs the kernel on random data, if it has gathers. A site whose lanes then scatter over a small
/// range is a look-up by a byte or a hash. Any other index would send them all over the memory.
std::map<unsigned, Lookup> findLookups(const PreparedKernel &kernel, const Forecast &forecast);

/// Over the look-up's samples.
Effort effortOf(const Gpu &gpu, const Site &site, const Lookup &lookup);

/// A block's shared memory holds such a table, and a copy for each lane of one with so many words.
inline constexpr uint64_t largestSharedTable = 48 << 10, mostCopiedEntries = 256;

} // namespace warplint::engine
