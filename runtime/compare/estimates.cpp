#include "runtime/compare/estimates.h"

namespace warplint {

void CostSums::add(const std::optional<LaunchCost> &cost, const Counters &counters) {
  // A time for made-up trips is nothing to hold against a measurement.
  isWhole &= cost && !cost->guessesTrips;
  if (!cost)
    return;
  addCost(all, *cost);
  if (!counters.empty())
    addCost(counted, *cost);
  for (const auto &[name, value] : counters)
    measured[name] += value;
}

void CostSums::finish(VerifiedKernel &kernel) const {
  if (!isWhole)
    return;
  kernel.cost = all;
  const LaunchCost &cost = measured.empty() ? all : counted;
  kernel.estimates = {
      {"L2 read sectors", cost.traffic.l2Reads, measured.get("l2_read_sectors_from_l1")},
      {"L2 write sectors", cost.traffic.l2Writes, measured.get("l2_write_sectors_from_l1")},
      {"DRAM read sectors", cost.traffic.dramReads, measured.get("dram_read_sectors")},
      {"DRAM write sectors", cost.traffic.dramWrites, measured.get("dram_write_sectors")},
      {"nanoseconds", cost.nanoseconds, measured.get("nanoseconds")}};
  for (Estimate &estimate : kernel.estimates)
    estimate.predicted = wholeNumber(rounded(static_cast<double>(estimate.predicted), 3));
}

} // namespace warplint
