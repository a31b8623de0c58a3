#pragma once

#include "analysis/report/report.h"

namespace warplint {

/// From this gain on, a finding that `warnsIfCurePays` is a warning.
inline constexpr double payingGain = 1.3;

/// The last step of every analysis, and the only one that weighs a finding by its gain. The checks
/// give a severity, cost/ an estimate, and validate/ the fixes. From those it settles each
/// finding's gain and severity, and sorts the findings.
void rankFindings(std::vector<Finding> &findings, const AnalysisOptions &options);

} // namespace warplint
