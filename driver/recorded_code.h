#pragma once

#include "driver/job.h"
#include "runtime/recording/recording.h"

namespace warplint {

/// A copy of the binary job `pattern` for each cubin of `recording`, with the launches that ran
/// from it. Where cubins share a kernel's name, as the variants of a Triton kernel do, the launches
/// of all but the first get a `variantSymbol`.
llvm::Expected<std::vector<Job>> jobsForRecordedCode(Recording &recording, const Job &pattern);

} // namespace warplint
