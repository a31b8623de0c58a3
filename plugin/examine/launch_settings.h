#pragma once

#include "analysis/analyze.h"
#include "analysis/report/outcome.h"
#include "project/settings.h"

#include <llvm/ADT/ArrayRef.h>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

/// Lays the user's values over the launches that `kernels` have from the host code: each entry of
/// the configuration makes launches of its own, the command line changes them all, and a recording
/// replaces them. `decls` are the kernels' declarations. Returns the values that fit no parameter.
std::vector<Problem> applyLaunchSettings(const Settings &settings,
                                         llvm::ArrayRef<const clang::FunctionDecl *> decls,
                                         llvm::MutableArrayRef<KernelFunction> kernels);

} // namespace warplint
