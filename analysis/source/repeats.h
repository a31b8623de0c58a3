#pragma once

#include "analysis/source/analyses.h"
#include "analysis/source/notes.h"
#include "analysis/source/site.h"

namespace warplint::engine {

/// Notes the sites that a compiler may make fewer times than the loops around them run: it may
/// move them out, or drop or merge their copies after unrolling.
void guessAboutRepeats(std::vector<Site> &sites, const Analyses &analyses, const Notes &notes);

} // namespace warplint::engine
