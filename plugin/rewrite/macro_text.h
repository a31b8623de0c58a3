#pragma once

// A macro such as `CUDA_KERNEL_LOOP(i, n)` serves many kernels. Where one of them is to read its
// thread's index in another way, that use is written out.

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>
#include <string>

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

/// The code that the use of a macro at `tokens` stands for, with what `rename` gives for
/// "threadIdx.x" and its like. Only the macros that lead to those are expanded, and each statement
/// has a line. None if the code is long, or needs `#`, `##` or `...`.
std::optional<std::string> writtenOut(clang::SourceRange tokens, clang::Preprocessor &preprocessor,
                                      llvm::function_ref<std::string(llvm::StringRef)> rename);

} // namespace warplint
