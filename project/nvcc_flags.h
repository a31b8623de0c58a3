#pragma once

// The parts of `translateFlags`.

#include "project/flags.h"

namespace warplint {

/// Takes out of `arguments` what is nvcc's own, and returns the rest as flags of a host compiler.
llvm::Expected<std::vector<std::string>> readNvccFlags(llvm::ArrayRef<std::string> arguments,
                                                       llvm::vfs::FileSystem &files,
                                                       CompileFlags &flags);

void readPtxasFlags(llvm::StringRef text, CompileFlags &flags);

/// Adds each architecture that `text` names, as in "arch=compute_80,code=[sm_80,sm_86]".
void addArchitectures(llvm::StringRef text, CompileFlags &flags);

/// Replaces each `@FILE` with the file's words.
llvm::Expected<std::vector<std::string>> expandResponseFiles(llvm::ArrayRef<std::string> arguments,
                                                             llvm::vfs::FileSystem &files);

} // namespace warplint
