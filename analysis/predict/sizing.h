#pragma once

#include "analysis/kernel/kernel.h"
#include "analysis/predict/scenarios.h"
#include "analysis/warp/run.h"

namespace warplint::engine {

/// Runs a scenario of the kernel.
using Runner = llvm::function_ref<Run(const Scenario &)>;

/// Chooses all that is unknown of a launch, so that its parts agree: the grid and the arguments
/// follow from the same unknowns of the host, the threads are within their bounds, and the launch
/// fills a GPU with a plausible amount of work. Returns the choice, and its run.
std::pair<Scenario, Run> sizeLaunch(const Kernel &kernel, const Axes &axes, const Launch &launch,
                                    Runner runner);

/// What `Launch::sizes` must hold for another form of the kernel to be sized as this one was.
Sizes sizesOf(const Scenario &scenario, const Run &run);

} // namespace warplint::engine
