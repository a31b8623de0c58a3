#pragma once

#include "cli/jobs/plan.h"
#include "cli/lsp/disk.h"

namespace warplint::lsp {

/// How to lint the document `path`: with the nearest compilation database and configuration, if
/// there are any, and for a header through a file that includes it. Nothing if it is excluded, or
/// is not CUDA. The files that the answer depends on, or would if they existed, go into `inputs`.
llvm::Expected<std::optional<Job>> planDocument(const std::string &path, SourceOptions options,
                                                Stamps &inputs);

} // namespace warplint::lsp
