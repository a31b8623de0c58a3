#pragma once

#include "plugin/lower/kernels.h"
#include "plugin/parse/libraries.h"

#include <llvm/ADT/MapVector.h>

namespace clang {
class CallExpr;
class CXXRecordDecl;
} // namespace clang

namespace warplint {

/// How the user's code comes to a kernel of a library.
struct LibraryUse {
  /// The calls in the user's host code that lead to it, such as `thrust::for_each(...)`. Not empty.
  std::vector<const clang::CallExpr *> calls;
  /// The user's functor or lambda that it runs, or else any function of the user's. May be null.
  const clang::FunctionDecl *callback = nullptr;
};

/// By the definition of the kernel.
using LibraryKernels = llvm::MapVector<const clang::FunctionDecl *, LibraryUse>;

/// Follows the user's host code into the templates that it instantiates. A search of all headers
/// would have to load every declaration of a preamble.
LibraryKernels findLibraryKernels(const UserFunctions &functions);

/// "thrust::for_each<Clear>" or "Kokkos::parallel_for<lambda in main>": the kernel's own name runs
/// to thousands of characters. Needs a callback.
std::string libraryKernelName(const LibraryUse &use);

/// "lambda in run"
std::string lambdaName(const clang::CXXRecordDecl &lambda);

} // namespace warplint
