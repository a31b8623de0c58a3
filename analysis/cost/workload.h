#pragma once

#include "analysis/cost/census.h"
#include "analysis/cost/demand.h"
#include "analysis/cost/geometry.h"
#include "analysis/cost/recorded.h"

namespace warplint::engine {

/// What the requests of one site ask for in a launch.
struct SiteLoad {
  double requests = 0;
  /// The share of them that the busiest SM makes, and that are made one after another.
  double smShare = 0, serialShare = 0;
  /// As it is, and if the site were ideal.
  Demand actual, cured;
  /// For addresses that depend on data, the best and the worst case. Else both are `actual`.
  Demand least, most;
  /// It is in a loop that ends on data.
  bool hasGuessedTrips = false;

  bool isGather() const { return least != most; }
  /// Multiplies the requests and their demands.
  void scale(double factor) {
    requests *= factor;
    for (Demand *demand : {&actual, &cured, &least, &most})
      *demand = *demand * factor;
  }
};

/// All that a launch's time depends on. It refers to no IR, so it outlives its kernel.
struct Workload {
  Geometry geometry;
  std::vector<SiteLoad> sites;
  /// The numbers of the sites of each `SiteGroup`.
  std::vector<std::vector<unsigned>> accesses;
  std::vector<LoadRound> loadRounds;
  /// The warp instructions of the busiest SM, by `Pipe`.
  std::array<double, pipeCount> instructions{};
  /// The cycles of all warps that occupy one warp slot of an SM in turn, without the waits for
  /// `loadRounds`.
  double serialCycles = 0;
  /// The parts of `instructions` and `serialCycles` that are in loops which end on data.
  std::array<double, pipeCount> guessedInstructions{};
  double guessedCycles = 0;
  std::vector<ArrayFootprint> arrays;
  /// What the time rests on.
  std::vector<std::string> assumptions;
  bool guessesTrips = false;
  uint64_t meanRunLength = 0;
};

Workload workloadOf(const PreparedKernel &kernel, const Forecast &forecast, const Census &census,
                    const RecordedSites &recorded, const Device &device);

} // namespace warplint::engine
