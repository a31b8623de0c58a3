#pragma once

#include "analysis/kernel/kernel.h"
#include "analysis/predict/bounds.h"
#include "analysis/predict/scenarios.h"

namespace warplint::engine {

/// Among a launch's sizes, the threads that its unknown grid was made for.
inline constexpr const char *threadsKey = "(threads)";

struct Attempt {
  Scenario scenario;
  /// An argument that threads are compared with looks like an offset, and was left at 0.
  bool hasDoubtfulOffset = false;
};

/// The launch with up to `threads` threads, if its grid is unknown. With `raisesOffsets`, every
/// argument that threads are compared with is taken for their bound.
Attempt attemptSizes(const Kernel &kernel, const Axes &axes, Bounds &bounds, const Launch &launch,
                     double threads, bool raisesOffsets);

} // namespace warplint::engine
