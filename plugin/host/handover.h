#pragma once

#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace clang {
class Expr;
class FunctionDecl;
} // namespace clang

namespace warplint {

/// A call of a library's function that leads to a launch of `kernel`. The library is not followed,
/// so all that is known of that launch is the user's functors, which it copies.
struct Handover {
  struct Copy {
    /// Of the call.
    const clang::Expr *argument;
    /// Where the kernel finds it.
    unsigned parameter;
    uint64_t offset;
  };

  const clang::FunctionDecl *kernel;
  std::vector<Copy> copies;
};

/// By the call.
using Handovers = llvm::DenseMap<const clang::Expr *, std::vector<Handover>>;

} // namespace warplint
