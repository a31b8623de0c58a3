#pragma once

#include "cli/jobs/plan.h"
#include "driver/recorded_run.h"

namespace warplint {

/// `options` with the recorded GPU and compiler, where the user names none. Plan again with them.
SourceOptions adaptTo(const RecordedRun &run, SourceOptions options);

/// The recording `named`, else the first that a configuration of `jobs` names. A launch in
/// `options` wins over the latter.
llvm::Expected<std::optional<RecordedRun>>
findRecordedRun(std::string named, const SourceOptions &options, llvm::ArrayRef<Job> jobs);

} // namespace warplint
