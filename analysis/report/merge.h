#pragma once

#include "analysis/report/outcome.h"

#include <llvm/ADT/ArrayRef.h>

namespace warplint {

/// Joins one or more outcomes that are for the same GPUs. What several report about a shared header
/// is kept once. Findings at one place become the worst of them, with the accesses of all. The
/// result depends neither on the order of `outcomes`, nor on whether some were merged before.
Outcome merge(llvm::ArrayRef<Outcome> outcomes);

} // namespace warplint
