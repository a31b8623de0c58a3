#pragma once

#include "analysis/report/options.h"
#include "analysis/source/analyses.h"
#include "analysis/source/ir_site.h"

namespace warplint::engine {

/// Replaces accesses to neighbouring bytes by one wider access, where the compiler can prove it
/// aligned: from the types for global memory, and from the layout of the arrays for shared memory.
void mergeNeighbours(std::vector<IrSite> &sites, const Analyses &analyses,
                     const AnalysisOptions &options);

/// Fuses matching accesses in the arms of a branch into one request, as the compiler moves them out
/// of the branch. The request is counted for the first of them that has an active lane.
void fuseBranches(std::vector<IrSite> &sites, const Analyses &analyses, Compiler compiler);

} // namespace warplint::engine
