#pragma once

#include "analysis/report/outcome.h"
#include "driver/job.h"

namespace warplint {

/// Lints a job that has no source. What has no line of the user's stands on the job's file, and
/// names its kernel and instruction. It forks, so it is not for a program with threads.
Outcome lintBinary(const Job &job);

/// The symbol that stands for a kernel of a job with this `Job::variant`.
std::string variantSymbol(const std::string &symbol, llvm::StringRef variant);

} // namespace warplint
