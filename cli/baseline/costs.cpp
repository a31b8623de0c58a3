#include "cli/baseline/costs.h"

#include <cmath>

namespace warplint {
namespace {

double ratioOf(const Cost &cost) {
  return cost.ideal == 0 ? 1 : static_cast<double>(cost.actual) / static_cast<double>(cost.ideal);
}

double rounded(double cost) { return std::round(100 * cost) / 100; }

/// If the active lanes are neighbours with one stride, as under `if (i < n)`, all lanes with it.
Request continued(const Request &request) {
  int first = std::countr_zero(request.active);
  int lanes = std::popcount(request.active);
  if (lanes < 2 || std::countr_one(request.active >> first) != lanes)
    return request;
  uint64_t stride = request.address[first + 1] - request.address[first];
  Request full = request;
  full.active = ~LaneMask{0};
  for (int lane = 0; lane < static_cast<int>(warpSize); ++lane) {
    full.address[lane] = request.address[first] + (lane - first) * stride;
    if (request.isActive(lane) && full.address[lane] != request.address[lane])
      return request;
  }
  return full;
}

} // namespace

RelativeCost relativeCost(const Access &access, const Gpu &gpu) {
  if (access.certainty == Certainty::Unknown || (access.totals.empty() && !access.typical))
    return {};
  double overall = access.totals.empty()
                       ? 0
                       : rounded(ratioOf(headline(gpu, access.space, access.totals.front())));
  if (!access.typical)
    return {overall, overall, overall};
  Counts request = count(gpu, continued(*access.typical));
  double typical = ratioOf(headline(gpu, access.space, request));
  auto perLane = [&](const Counts &counts) {
    return static_cast<double>(headline(gpu, access.space, counts).actual) /
           static_cast<double>(std::max<uint64_t>(counts.lanes, 1));
  };
  double share = access.totals.empty() || perLane(request) == 0
                     ? 1
                     : std::min(1.0, perLane(access.totals.front()) / perLane(request));
  return {rounded(typical), rounded(typical * share), overall};
}

} // namespace warplint
