#pragma once

#include "analysis/report/outcome.h"
#include "cli/jobs/plan.h"
#include "runtime/recording/recording.h"

namespace warplint {

/// A recording that completes an analysis. Kernels that it lacks are analysed as without it.
struct RecordedRun {
  std::string path;
  Recording recording;
  /// Whether the configuration names an architecture that wins over the recorded one.
  bool isArchConfigured = false;
  /// Whether a device that a job's configuration names wins over the recorded one.
  bool keepsConfiguredDevice = false;

  /// `options` with the recorded GPU and compiler, where the user names none. Plan again with them.
  SourceOptions adapt(SourceOptions options) const;

  /// Has a job that was planned with `options` analyse the recorded launches, on the recorded
  /// device. A job for one recorded cubin keeps the launches that it has.
  void giveLaunches(const SourceOptions &options, Settings &settings) const;

  /// Puts measured counts and findings into the outcome of `jobs`, whose files must be saved.
  void measure(llvm::ArrayRef<Job> jobs, Outcome &outcome) const;
};

/// The recording `named`, else the first that a configuration of `jobs` names. A launch in
/// `options` wins over the latter.
llvm::Expected<std::optional<RecordedRun>>
findRecordedRun(std::string named, const SourceOptions &options, llvm::ArrayRef<Job> jobs);

} // namespace warplint
