#pragma once

#include "analysis/analyze.h"
#include "plugin/lower/library_kernels.h"
#include "plugin/parse/unit.h"
#include "plugin/source/files.h"
#include "project/settings.h"

namespace warplint {

/// Which of a unit's kernels are analysed.
struct KernelSelection {
  /// Their definitions: the user's own, then those of libraries that run the user's code.
  std::vector<const clang::FunctionDecl *> kernels;
  /// Those of `kernels` that belong to a library.
  LibraryKernels fromLibraries;
  /// All the others, each with its reason as `skipped`.
  std::vector<KernelInfo> leftOut;
};

KernelSelection selectKernels(const UserFunctions &functions, const Settings &settings,
                              SourceFiles &files);

/// Gives each of `kernels`, which follow `selection.kernels`, its name, its place and the launches
/// of the host code. A library's kernel stands at the user's call.
void introduceKernels(const Unit &unit, const Settings &settings, const KernelSelection &selection,
                      const SourceFiles &files, llvm::MutableArrayRef<KernelFunction> kernels);

} // namespace warplint
