#pragma once

#include "cli/compare/judgement.h"

namespace warplint {

/// The statements in the manner of a compiler, and a table of the costs.
std::string textOf(const KernelPair &pair, const Judgement &judgement);

/// One element of "pairs", on one line.
std::string jsonOf(const KernelPair &pair, const Judgement &judgement);

} // namespace warplint
