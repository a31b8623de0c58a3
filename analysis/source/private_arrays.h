#pragma once

#include "analysis/source/analyses.h"
#include "analysis/source/ir_site.h"

namespace warplint::engine {

/// Drops the sites of the private arrays that ptxas is expected to keep in registers.
void dropArraysInRegisters(std::vector<IrSite> &sites, const Analyses &analyses);

} // namespace warplint::engine
