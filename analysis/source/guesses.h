#pragma once

#include "analysis/report/options.h"
#include "analysis/source/analyses.h"
#include "analysis/source/compile.h"
#include "analysis/source/notes.h"

namespace warplint::engine {

/// Notes for each site where a real compiler's heuristics may lead to other requests than ours.
void addGuesses(CompiledKernel &kernel, const Analyses &analyses, const AnalysisOptions &options,
                const Notes &notes);

/// Notes which private arrays ptxas may keep in registers after all.
void guessAboutPrivateArrays(std::vector<Site> &sites, const Analyses &analyses);

} // namespace warplint::engine
