#pragma once

#include "analysis/report/cost.h"

#include <llvm/Support/raw_ostream.h>

namespace warplint {

/// "about 1.2 ms on an H100, limited by L2 writes", and what that assumes.
std::string describeCost(const LaunchCost &cost);

/// Sectors as bytes, with two digits: "270 MB".
std::string volumeText(uint64_t sectors);

/// A launch's time, its traffic beside the ideal, and its arrays' footprints.
void writeCost(const LaunchCost &cost, llvm::raw_ostream &out);

} // namespace warplint
