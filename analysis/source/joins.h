#pragma once

#include "analysis/source/analyses.h"
#include "analysis/source/compile.h"
#include "analysis/source/notes.h"

namespace warplint::engine {

/// Fills the `looseJoins` of the kernel and of its sites, and notes the sites that lanes may reach
/// in other groups than the source suggests.
void findLooseJoins(CompiledKernel &kernel, const Analyses &analyses, const Notes &notes);

} // namespace warplint::engine
