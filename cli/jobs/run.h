#pragma once

#include "analysis/report/outcome.h"
#include "cli/jobs/plan.h"

namespace warplint {

struct RunOptions {
  /// Processes at a time; 0 for one for each core.
  unsigned jobs = 0;
  bool noCache = false;
  /// Empty for the user's cache folder.
  std::string cacheDirectory;

  /// Empty if there is no cache.
  std::string cacheFolder() const;

  /// Adds -j, --no-cache and --cache-dir.
  void addTo(Command &command);
};

/// Lints each job in a process of its own, or takes its outcome from the cache, and merges the
/// outcomes. Paths below the working directory are made relative to it. It forks, so it is not for
/// a program with threads.
Outcome runJobs(llvm::ArrayRef<Job> jobs, const RunOptions &options);

} // namespace warplint
