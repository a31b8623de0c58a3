#pragma once

#include "cli/baseline/sites.h"

namespace warplint {

/// Costs closer than this factor count as equal.
inline constexpr double costTolerance = 1.01;

/// Matches each launch of `now` with a launch in the baseline that costs at least as much: of the
/// same instantiation, or else of one that is gone. Returns the message for a reported launch
/// without a match; empty if all have one.
std::string launchRegression(const BaselineEntry &before, const BaselineAccess &now);

/// Adds to the entry of `now` the launches of `before` that it lacks.
void keepLaunches(const BaselineEntry &before, BaselineAccess &now);

/// "worse than the baseline: 4 times the ideal, up from 2"
std::string worseThan(double before, double now);

} // namespace warplint
