#pragma once

// A recording may be older than the code. It must then hide nothing that the code shows.

#include "analysis/report/outcome.h"
#include "plugin/parse/unit.h"
#include "project/settings.h"

namespace warplint {

/// Takes out of `settings` the recorded launches of kernels whose files have changed, and returns
/// what to tell the user.
std::vector<std::string> dropOutdatedLaunches(const Unit &unit, Settings &settings);

/// `recorded`, followed by each launch of the host code that differs from all of them in a value
/// that both have. The host code may have changed in a file that the recording does not know.
std::vector<Launch> withUnrecorded(llvm::ArrayRef<Launch> recorded, llvm::ArrayRef<Launch> host);

/// Tells of the kernels that `withUnrecorded` gave a launch.
void noteUnrecorded(const Settings &settings, Outcome &outcome);

} // namespace warplint
