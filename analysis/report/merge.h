#pragma once

#include "analysis/report/outcome.h"

#include <llvm/ADT/ArrayRef.h>

namespace warplint {

/// Joins outcomes that are for the same GPUs; there is at least one. What several say of a header
/// is kept once, and the findings at one site become the worst of them, with the accesses of all.
/// The result depends neither on the order of `outcomes`, nor on whether some were merged before.
Outcome merge(llvm::ArrayRef<Outcome> outcomes);

} // namespace warplint
