#pragma once

#include "analysis/cost/cures.h"

namespace warplint::engine {

/// What the cure of one finding does to one launch that has a cost.
struct Effect {
  const LaunchInfo &launch;
  const Workload &workload;
  const Device &device;
  /// The finding's own, sorted.
  std::vector<unsigned> sites;
  /// Without one, the sites become ideal.
  const Remedy *remedy = nullptr;
  CostShares shares;
  /// In nanoseconds, once `estimate` has been called with the workload's timer.
  double before = 0, after = 0;

  void estimate(const Timer &timer);
  double gain() const { return before / after; }
  double saved() const { return before - after; }

  /// The cure, applied to the workload or to a variation of it.
  Cure cure(const Workload &of) const;
  /// The launch's start hides what its accesses cost.
  bool isTooSmall() const;
  /// Data decides where the finding's own accesses go, or how often they are made.
  bool restsOnData() const;
};

struct OtherGain {
  double gain = 0;
  /// "on an H200"
  std::string condition;
};

/// The first of these in which the cure gains at least `least` times: a launch that keeps the GPU
/// busy, another device of the architecture, other data, or with the latency hidden that
/// limits the launch.
std::optional<OtherGain> gainElsewhere(const Effect &effect, double least);

/// What the cure gains if the loops that end on data make far fewer trips than was guessed.
double gainWithFewTrips(const Effect &effect);

} // namespace warplint::engine
