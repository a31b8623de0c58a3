#pragma once

#include "analysis/report/outcome.h"
#include "driver/job.h"
#include "runtime/recording/recording.h"

namespace warplint {

/// A recording that completes an analysis. Kernels that it lacks are analysed as without it.
struct RecordedRun {
  std::string path;
  Recording recording;
  /// Whether the configuration names an architecture that wins over the recorded one.
  bool isArchConfigured = false;
  /// Whether a device that a job's settings name wins over the recorded one.
  bool keepsNamedDevice = false;

  /// Has a job analyse the recorded launches, on the recorded device. A job for one recorded cubin
  /// keeps the launches that it has.
  void giveLaunches(Settings &settings) const;
  /// Puts measured counts and findings into the outcome of `jobs`, whose files must be saved.
  void measure(llvm::ArrayRef<Job> jobs, Outcome &outcome) const;
};

} // namespace warplint
