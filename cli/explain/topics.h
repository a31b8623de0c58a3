#pragma once

#include "analysis/hardware/request.h"
#include "analysis/report/check.h"

#include <optional>
#include <span>

namespace warplint {

/// A warp in which lane n takes element `first + n * stride`. The model works out its figures.
struct WorkedExample {
  const char *code = "";
  /// Separated by spaces.
  const char *architectures = "sm_90";
  Space space = Space::Global;
  Op op = Op::Load;
  unsigned bytes = 4;
  unsigned stride = 1;
  unsigned first = 0;
};

/// What `warplint explain` says of a check or a metric.
struct Topic {
  /// Ours, then those of nvprof, the Visual Profiler and Nsight Compute, separated by spaces.
  const char *names;
  const char *formula;
  /// In words, where no single warp shows it.
  const char *example;
  std::optional<WorkedExample> worked;
  /// Why a profiler may show something else.
  const char *profilers;
  const char *remedy = "";
};

/// One for each of `checks`, under its name.
std::span<const Topic> checkTopics();
std::span<const Topic> metricTopics();

} // namespace warplint
