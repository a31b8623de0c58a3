#pragma once

#include "analysis/report/outcome.h"
#include "cli/jobs/plan.h"

namespace warplint {

/// Makes each fix unsafe that bears on a source in which it was not checked: one that includes an
/// edited file, or may launch the kernel. The sources are those of the compilation database,
/// whichever of them `jobs` hold. Without one they are `jobs`, and the files near an edited header.
void checkOtherFiles(Outcome &outcome, const SourceOptions &options, llvm::ArrayRef<Job> jobs);

} // namespace warplint
