#pragma once

#include "analysis/report/outcome.h"
#include "plugin/parse/unit.h"
#include "project/settings.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

struct Examination {
  /// Paths are absolute, and locations span their expressions. No finding has a fix yet.
  Outcome outcome;
  /// The definitions of the report's kernels, in its order. Those that only the cubin has come
  /// last in the report, and have none.
  std::vector<const clang::FunctionDecl *> kernels;
};

/// Analyses the kernels that `selectKernels` picks. The AST is left as it was.
Examination examine(const Unit &unit, const Settings &settings);

} // namespace warplint
