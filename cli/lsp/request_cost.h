#pragma once

#include "analysis/report/report.h"

namespace warplint::lsp {

/// The typical request's cost on the report's first GPU; all 0 if it is not known.
Cost typicalCost(const Report &report, const Access &access);

/// Whether `first` says more about waste at its place than `second`.
bool isWorse(const Report &report, const Access &first, const Access &second);

/// "32/4 sectors", with "~" before it unless it is exact; "4-32 sectors" where the data decide;
/// empty if the access is never made, or has no such cost.
std::string shortCost(const Report &report, const Access &access);

} // namespace warplint::lsp
