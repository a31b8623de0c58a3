#pragma once

// From a finding to edits. Each kind of remedy has one file, which goes from the syntax tree to
// edits and does nothing else: plugin/validate finds out whether they keep the results and gain.

#include "analysis/report/report.h"

#include <llvm/ADT/ArrayRef.h>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

class Subject;

/// One way to write a remedy.
struct Rewrite {
  /// "pad each row of 'tile' by 1 element"
  std::string action;
  /// None if it is refused.
  std::vector<Edit> edits;
  /// What no run of the kernels can see, such as code that is left out. See `Fix::unsafe`.
  std::string unsafe;
  /// Why it cannot be written.
  std::optional<Note> refusal;
  /// Its refusal is worth a note only where no fix is offered: it is too slow, or one of several
  /// ways that were tried.
  bool isSpare = false;
  /// Whether it can change kernels other than the instantiations of `kernel`.
  bool affectsAllKernels = false;
  /// Whether it may change rounding: it reorders a sum, or another product may be fused.
  bool reorders = false;
  /// It suits only the launches that are in sight, even if it edits none of them.
  bool restsOnLaunches = false;
  /// The definition of the kernel that it was made for.
  const clang::FunctionDecl *kernel = nullptr;
};

/// Whether `rewritesFor` may give any. It needs no `Subject`, which is costly to make.
bool mayHaveRewrites(const Finding &finding);

/// The alternatives that may cure `finding`, for each kernel that has it; refused ones too. Two
/// findings may give the same. `kernels` are the definitions of the report's kernels, in its order.
std::vector<Rewrite> rewritesFor(const Finding &finding, const Report &report,
                                 llvm::ArrayRef<const clang::FunctionDecl *> kernels,
                                 Subject &subject);

/// Whether both make the same edits.
bool isSame(const Rewrite &first, const Rewrite &second);

} // namespace warplint
