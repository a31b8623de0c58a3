#pragma once

#include "analysis/report/report.h"

namespace warplint {

/// From machine code, a finding that gains less is a remark, unless the user says otherwise.
inline constexpr double worthwhileGain = 1.1;

/// Makes `kept` the finding for both: the one with the higher severity, or else the greater waste,
/// speaks for them, and lists the accesses of both in order. Returns whether that is `other`.
bool mergeFinding(Finding &kept, Finding other);

/// Puts findings in the order of `Report::findings`, with ties broken by place.
void rankFindings(std::vector<Finding> &findings);

} // namespace warplint
