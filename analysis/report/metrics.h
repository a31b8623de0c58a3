#pragma once

#include "analysis/hardware/metrics.h"
#include "analysis/report/report.h"

#include <llvm/ADT/ArrayRef.h>

namespace warplint {

/// The older profilers' metrics of `accesses` together, on the report's GPU number `gpu`. A metric
/// is left out if an access that counts in it has no totals. For a single access without totals,
/// the result is the ratios of its typical request.
std::vector<Metric> metricsOf(const Report &report, llvm::ArrayRef<const Access *> accesses,
                              size_t gpu);

/// The accesses of each of `Report::launches`.
std::vector<std::vector<const Access *>> accessesByLaunch(const Report &report);

} // namespace warplint
