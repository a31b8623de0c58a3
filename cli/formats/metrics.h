#pragma once

#include "analysis/hardware/metrics.h"
#include "analysis/report/report.h"

namespace warplint {

/// A table for each launch: the older profilers' metrics of each global access and of the whole
/// kernel, with the GPUs side by side.
void writeMetrics(const Report &report, llvm::raw_ostream &out);

/// "1,000", "-3", "4.25", "12.5%".
std::string describeValue(const Metric &metric);

} // namespace warplint
