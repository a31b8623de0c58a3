#pragma once

#include "analysis/report/options.h"
#include "analysis/source/analyses.h"
#include "analysis/source/notes.h"
#include "analysis/source/site.h"

namespace warplint::engine {

/// nvcc looks for vectors among this many accesses to an array at a time.
inline constexpr size_t vectoriserChunk = 64;
inline constexpr const char *cutVectorReason =
    "among so many accesses, the compiler may not merge all of its pieces";

/// Replaces accesses to neighbouring bytes by one wider access, where the compiler can prove it
/// aligned: from the types for global memory, and from the layout of the arrays for shared memory.
void mergeNeighbours(std::vector<Site> &sites, const Analyses &analyses,
                     const AnalysisOptions &options, const Notes &notes);

/// Lets like accesses in the arms of a branch make one request, as the compiler moves them out of
/// it. The request is counted for the first of them that has a lane in it.
void fuseBranches(std::vector<Site> &sites, const Analyses &analyses, Compiler compiler);

} // namespace warplint::engine
