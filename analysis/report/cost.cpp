#include "analysis/report/cost.h"

#include "analysis/hardware/device.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include <cmath>

namespace warplint {
namespace {

constexpr double largest = 0x1p53;

std::string twoDigits(double value) {
  value = rounded(value, 2);
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format(value < 10 ? "%.1f" : "%.0f", value);
  return text;
}

uint64_t sumOf(uint64_t a, uint64_t b) {
  return wholeNumber(static_cast<double>(a) + static_cast<double>(b));
}

void add(SectorTraffic &sum, const SectorTraffic &more) {
  for (uint64_t SectorTraffic::*field :
       {&SectorTraffic::l1, &SectorTraffic::l2Reads, &SectorTraffic::l2Writes,
        &SectorTraffic::dramReads, &SectorTraffic::dramWrites, &SectorTraffic::sharedWavefronts})
    sum.*field = sumOf(sum.*field, more.*field);
}

} // namespace

uint64_t wholeNumber(double value) {
  return value > 0 ? static_cast<uint64_t>(std::round(std::min(value, largest))) : 0;
}

double rounded(double value, int digits) {
  if (value <= 0)
    return 0;
  // Whole powers of ten are exact, and their inverses are not.
  double shift = digits - 1 - std::floor(std::log10(value)), power = std::pow(10, std::abs(shift));
  return shift > 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

std::string durationText(double nanoseconds) {
  double value = rounded(nanoseconds / 1000, 2);
  for (const char *unit : {" us", " ms"}) {
    if (value < 1000)
      return twoDigits(value) + unit;
    value /= 1000;
  }
  return twoDigits(value) + " s";
}

std::string gainText(double gain) { return twoDigits(gain) + " times"; }

std::string deviceText(const LaunchCost &cost) {
  for (const Device &device : devices())
    if (cost.gpu == device.name)
      return device.phrase + std::string(device.isMeasured ? "" : " (by its data sheet)");
  return "the recorded " + cost.gpu;
}

std::string limitText(const LaunchCost &cost) {
  const SectorTraffic &traffic = cost.traffic;
  auto direction = [](uint64_t reads, uint64_t writes) {
    return reads > 2 * writes ? " reads" : writes > 2 * reads ? " writes" : " traffic";
  };
  if (cost.limit == Limit::Dram)
    return std::string("DRAM") + direction(traffic.dramReads, traffic.dramWrites);
  // `traffic` leaves atomics out. L2 serves far more than a sector a nanosecond, so if it limits a
  // launch with less, the atomics are the cause.
  if (cost.limit == Limit::L2 && traffic.l2Reads + traffic.l2Writes < cost.nanoseconds)
    return "atomics";
  if (cost.limit == Limit::L2)
    return std::string("L2") + direction(traffic.l2Reads, traffic.l2Writes);
  constexpr std::array others{"L1",      "shared memory",   "arithmetic",
                              "latency", "launch overhead", "the tensor cores"};
  return others[static_cast<size_t>(cost.limit) - static_cast<size_t>(Limit::L1)];
}

std::string timeText(const LaunchCost &cost) {
  auto text = [](uint64_t nanoseconds) { return durationText(static_cast<double>(nanoseconds)); };
  std::string least = text(cost.leastNanoseconds), most = text(cost.mostNanoseconds);
  return "about " + text(cost.nanoseconds) +
         (least != most ? " (" + least + " to " + most + ", by the data)" : "");
}

void addCost(LaunchCost &sum, const LaunchCost &more) {
  if (more.nanoseconds > sum.nanoseconds)
    sum.limit = more.limit;
  if (sum.mostNanoseconds != 0 || more.mostNanoseconds != 0) {
    auto bound = [](const LaunchCost &cost, uint64_t LaunchCost::*field) {
      return cost.mostNanoseconds != 0 ? cost.*field : cost.nanoseconds;
    };
    sum.leastNanoseconds = sumOf(bound(sum, &LaunchCost::leastNanoseconds),
                                 bound(more, &LaunchCost::leastNanoseconds));
    sum.mostNanoseconds =
        sumOf(bound(sum, &LaunchCost::mostNanoseconds), bound(more, &LaunchCost::mostNanoseconds));
  }
  sum.gpu = more.gpu;
  sum.nanoseconds = sumOf(sum.nanoseconds, more.nanoseconds);
  sum.idealNanoseconds = sumOf(sum.idealNanoseconds, more.idealNanoseconds);
  add(sum.traffic, more.traffic);
  add(sum.ideal, more.ideal);
  sum.guessesTrips |= more.guessesTrips;
  for (const std::string &assumption : more.assumptions)
    if (!llvm::is_contained(sum.assumptions, assumption))
      sum.assumptions.push_back(assumption);
}

} // namespace warplint
