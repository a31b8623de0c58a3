#pragma once

#include "cli/jobs/plan.h"
#include "runtime/recording/recording.h"

namespace warplint {

/// A job for each cubin of `recording`, with the launches that ran from it. What has no line stands
/// on `file`. Where cubins share a kernel's name, as the variants of a Triton kernel do, the
/// launches of all but the first get a `variantSymbol`.
llvm::Expected<std::vector<Job>>
planRecordedCode(Recording &recording, const SourceOptions &options, const std::string &file);

} // namespace warplint
