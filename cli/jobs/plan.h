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
  /// Whether `source.file` is PTX or holds machine code. Of `source`, only it and the toolkit
  /// count.
  bool isBinary = false;
  /// If not empty, the code of a binary job, and its file is only where findings stand.
  std::string cubin;
  /// Tells its kernels from those of the same name in other such cubins. Counted from 1.
  unsigned variant = 1;
};

/// Reads the compilation database and the configuration files. The jobs are sorted by file, and
/// all predict for the same GPUs. There are none only if every file is excluded. The sources need
/// not exist yet.
llvm::Expected<std::vector<Job>> planJobs(const SourceOptions &options);

/// A binary job that lacks only its `cubin`, configured as `file` would be. `options` must name an
/// architecture. There is none if the file is excluded.
llvm::Expected<std::vector<Job>> planCubinJob(const SourceOptions &options,
                                              const std::string &file);

} // namespace warplint
