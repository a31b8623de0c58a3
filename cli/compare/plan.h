#pragma once

#include "cli/jobs/plan.h"

namespace warplint {

/// A job for the new code, and the source of the old.
struct ComparisonJob {
  Source before;
  Job after;
};

struct ComparisonPlan {
  std::vector<ComparisonJob> jobs;
  std::vector<std::string> notices;
};

/// For the one or two files that `options` name, in each of their configurations.
llvm::Expected<ComparisonPlan> planFiles(const SourceOptions &options);

/// For the sources that may read a file which differs from the Git revision `base`.
llvm::Expected<ComparisonPlan> planRevision(SourceOptions options, const std::string &base);

} // namespace warplint
