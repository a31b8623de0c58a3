#pragma once

#include "cli/jobs/source_options.h"
#include "project/settings.h"
#include "project/source.h"

namespace warplint {

/// One translation unit to lint, by `lint(job.source, job.settings)` or by `runJobs`.
struct Job {
  Source source;
  Settings settings;
  /// Why it cannot be run; empty if it can.
  std::string error;
  /// An assumption that the user must hear of; empty if there is none.
  std::string note;
};

/// Reads the compilation database and the configuration files. The jobs are sorted by file, and
/// all predict for the same GPUs. There are none only if every file is excluded. The sources need
/// not exist yet.
llvm::Expected<std::vector<Job>> planJobs(const SourceOptions &options);

} // namespace warplint
