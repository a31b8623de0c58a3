#pragma once

#include "analysis/report/report.h"

namespace warplint {

/// The cost of an access as a multiple of the ideal, to two decimals. 0 if it is not known.
struct RelativeCost {
  /// Of its typical request, continued to a full warp. It does not follow the size of the launch.
  double typical = 0;
  /// Over all its lanes. It is lower where only some of the requests are like that.
  double mean = 0;
  /// Of its totals, which the checks go by. A last warp that is partly idle lowers it.
  double overall = 0;
};

RelativeCost relativeCost(const Access &access, const Gpu &gpu);

} // namespace warplint
