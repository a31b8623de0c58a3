#pragma once

#include "analysis/hardware/request.h"

#include <algorithm>
#include <string>
#include <vector>

namespace warplint {

/// What takes the longest in a launch.
enum class Limit { Dram, L2, L1, Shared, Arithmetic, Latency, Launch, Tensor };

/// The distinct sectors that the loads or the stores of one array touch. A wave is as many blocks
/// as the device holds at a time.
struct ArrayFootprint {
  std::string array;
  Op op = Op::Load;
  uint64_t ofWarp = 0, ofBlock = 0, ofWave = 0, ofLaunch = 0;
};

/// In sectors, from cold caches.
struct SectorTraffic {
  uint64_t l1 = 0, l2Reads = 0, l2Writes = 0, dramReads = 0, dramWrites = 0;
  /// Not in sectors.
  uint64_t sharedWavefronts = 0;

  bool operator==(const SectorTraffic &) const = default;
};

/// An estimate of a launch's traffic and time. docs/cost.md tells how it is made.
struct LaunchCost {
  /// The name of a `Device`.
  std::string gpu;
  /// As it is, and with all its findings cured.
  uint64_t nanoseconds = 0, idealNanoseconds = 0;
  Limit limit = Limit::Launch;
  SectorTraffic traffic, ideal;
  /// If data decides addresses, the time in the best and in the worst case. Else 0.
  uint64_t leastNanoseconds = 0, mostNanoseconds = 0;
  std::vector<std::string> assumptions;
  /// The trips of a loop depend on data, so the time is good only for comparing.
  bool guessesTrips = false;
  /// If those loops walk runs that fill an allocation of known size, their mean length; else 0.
  uint64_t meanRunLength = 0;
  std::vector<ArrayFootprint> arrays;
  /// The warps that an SM holds at a time, as a share of the most that it can.
  double occupancy = 0;

  uint64_t savedNanoseconds() const {
    return nanoseconds - std::min(idealNanoseconds, nanoseconds);
  }
};

/// The nearest one that JSON can hold.
uint64_t wholeNumber(double value);

/// With so many significant digits.
double rounded(double value, int digits);

/// "1.2 ms", with the two digits that an estimate is worth.
std::string durationText(double nanoseconds);

/// "6.4 times", "12 times".
std::string gainText(double gain);

/// "an H100"
std::string deviceText(const LaunchCost &cost);

/// What limits the launch: "L2 writes", "latency".
std::string limitText(const LaunchCost &cost);

/// "about 1.2 ms", and the range if there is one.
std::string timeText(const LaunchCost &cost);

/// Makes `sum` the cost of both, one after the other.
void addCost(LaunchCost &sum, const LaunchCost &more);

} // namespace warplint
