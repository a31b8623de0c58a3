#pragma once

#include "analysis/predict/forecast.h"

namespace warplint::engine {

/// A trap ends the whole launch, with its other warps anywhere in their code. So no count of a
/// launch that surely traps is known, and those of one that may trap hold only if it does not.
/// A recorded launch is taken to have ended well unless its arguments say otherwise.
void weighTraps(const Kernel &kernel, const AnalysisOptions &options, Forecast &forecast);

} // namespace warplint::engine
