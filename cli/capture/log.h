#pragma once

#include "project/database/database.h"

namespace warplint {

/// The commands in what hook.c wrote: one for each CUDA source that a compiler was given and that
/// still exists. Of a compiler and the wrappers around it, only the outermost is listed. With
/// `process`, only those of the process that has this id.
std::vector<CompileCommand> commandsInLog(llvm::StringRef log, std::optional<int> process = {});

} // namespace warplint
