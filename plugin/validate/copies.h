#pragma once

// Most of a compile's time goes into headers. So each candidate's kernel is added beside the old
// one, and all are compiled at once:
//
//   template <int N> __global__ void k(float *p) { OLD }
//   extern "C++" { namespace warplint_copy1 { template <int N> __global__ void k(float *p) { NEW }
//   } }
//   ...
//   const void *warplint_copy1_0() { return (const void *)&warplint_copy1::k<32>; }

#include "analysis/report/report.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

struct KernelText {
  const clang::FunctionDecl &pattern;
  llvm::ArrayRef<const clang::FunctionDecl *> instances;
  /// From `template` or its first specifier to its closing brace.
  Location range;
  /// Of the whole file.
  llvm::StringRef text;
};

/// Insertions that add the kernel, after `edits`, in the namespace `scope`. None if such a copy
/// might not be the same kernel. `mainFile` has the translation unit's path and text.
std::vector<Edit> copyOf(const KernelText &kernel, llvm::ArrayRef<Edit> edits,
                         const std::string &scope,
                         const std::pair<std::string, llvm::StringRef> &mainFile);

} // namespace warplint
