#pragma once

#include "cli/jobs/plan.h"
#include "project/database/other_files.h"

namespace warplint {

/// Tells a job what reading its launches needs beyond its own file: the host compiler, and the
/// neighbours in `database`, which is sorted, holds host files too, and may be empty.
void addHostSide(Job &job, const std::shared_ptr<const OtherFiles::Database> &database,
                 const std::shared_ptr<const SourceOptions> &options);

} // namespace warplint
