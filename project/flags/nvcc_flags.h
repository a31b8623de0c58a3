#pragma once

// The part of `translateFlags` that reads nvcc's own options.

#include "project/flags/flags.h"

namespace warplint {

/// Takes out of `arguments` what is nvcc's own, and returns the rest as flags of a host compiler.
llvm::Expected<std::vector<std::string>> readNvccFlags(llvm::ArrayRef<std::string> arguments,
                                                       llvm::vfs::FileSystem &files,
                                                       CompileFlags &flags);

/// The command that Kokkos' nvcc_wrapper gives nvcc for `arguments`.
std::vector<std::string> unwrapKokkos(llvm::ArrayRef<std::string> arguments);

} // namespace warplint
