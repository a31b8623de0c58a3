#pragma once

// The sentences that end a report and say what to do next. Each is empty if it has nothing to say.

#include "analysis/report/outcome.h"

namespace warplint {

/// A line for each of the few kernels whose findings cost the most time, with what it may gain.
std::vector<std::string> adviseKernels(const Report &report);

/// What `--fix` would gain: by the fixes if they `wereTried`, and else by the remedies.
std::string adviseFixes(const Outcome &outcome, bool wereTried);

/// What `--all` adds to the short form.
std::string adviseAll(const Report &report);

} // namespace warplint
