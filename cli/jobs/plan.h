#pragma once

#include "cli/jobs/source_options.h"
#include "driver/job.h"

namespace warplint {

/// Reads the compilation database and the configuration files. The jobs are sorted by file, and
/// all predict for the same GPUs. There are none only if every file is excluded. The sources need
/// not exist yet.
llvm::Expected<std::vector<Job>> planJobs(const SourceOptions &options);

/// A binary job that lacks only its `cubin`, configured as `file` would be. `options` must name an
/// architecture. There is none if the file is excluded.
llvm::Expected<std::vector<Job>> planCubinJob(const SourceOptions &options,
                                              const std::string &file);

} // namespace warplint
