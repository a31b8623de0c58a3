#pragma once

#include "plugin/rewrite/row_lanes.h"

namespace warplint {

/// Lets lanes share `loops`, and sees to the code around them. All lanes of a row run that alike,
/// but only the first stores, and they wait for each other where one uses what another stored.
void shareLoops(KernelDraft &kernel, RowLanes &row, llvm::ArrayRef<ParallelLoop> loops);

} // namespace warplint
