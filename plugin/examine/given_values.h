#pragma once

// What the user says of a launch, laid over its function: with `<<<n / 32, 32>>>(n)`, the argument
// `n=1024` also gives the grid.

#include "analysis/report/launch_function.h"

namespace warplint {

void giveArgument(symbolic::LaunchFunction &function, unsigned parameter,
                  const ArgumentField &given);

/// Returns whether the function has an unknown of that name, which the value fits.
bool giveUnknown(symbolic::LaunchFunction &function, llvm::StringRef name, int64_t value);

void giveExtents(symbolic::LaunchFunction &function, std::array<symbolic::TermId, 3> &extents,
                 const std::array<uint32_t, 3> &given);

/// Drops the unknowns that were given values, and the conditions that those decide. Returns whether
/// these all held.
bool settle(symbolic::LaunchFunction &function);

/// Fills in the extents and arguments on which all functions of the launch agree.
void deriveValues(Launch &launch);

} // namespace warplint
