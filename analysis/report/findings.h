#pragma once

#include "analysis/report/report.h"

namespace warplint {

/// From machine code, a finding that gains less is a remark, unless the user says otherwise.
inline constexpr double worthwhileGain = 1.1;

/// A smaller gain is within the error of the model.
inline constexpr double noticeableGain = 1.05;

/// Merges `other` into `kept`. The result has the words and figures of the one with the higher
/// severity, else the greater saving or waste, and the sorted accesses of both. Returns whether
/// that is `other`.
bool mergeFinding(Finding &kept, Finding other);

/// Puts findings in the order of `Report::findings`, with ties broken by place.
void sortFindings(std::vector<Finding> &findings);

} // namespace warplint
