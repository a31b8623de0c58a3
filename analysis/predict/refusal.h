#pragma once

#include "analysis/kernel/kernel.h"
#include "analysis/report/launch.h"
#include "analysis/report/options.h"

namespace warplint::engine {

/// Why the driver would not start `kernel` so; empty if nothing that is known says that.
std::string whyRefused(const Launch &launch, const Kernel &kernel, const AnalysisOptions &options);

} // namespace warplint::engine
