#pragma once

#include "analysis/source/optimizer.h"
#include "analysis/source/owners.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace llvm {
class CallInst;
class DISubprogram;
class Function;
} // namespace llvm

namespace warplint::engine {

/// Inlines from the leaves up. Each function is flattened once, for all kernels that call it. A
/// call stays where it is recursive, or where its caller would grow too large.
class Inliner {
public:
  Inliner(Compiler compiler, Optimizer &optimizer, const Owners &owners)
      : compiler(compiler), optimizer(optimizer), owners(owners) {}

  /// Leaves the calls of `__noinline__` functions.
  void inlineInto(llvm::Function &kernel);

  /// Inlines those too, each optimised on its own first, and recursive calls that have a
  /// constant argument.
  void inlineRest(llvm::Function &kernel);

  bool isAccessor(const llvm::DISubprogram *function) const { return accessors.contains(function); }

private:
  struct Flattened {
    size_t size = 0;
    bool isDone = false;
    /// The function reached the size limit and kept some calls. Only kernels inline such a
    /// function, or each level of callers would grow to the limit again.
    bool isFull = false;
    bool isOptimized = false;
  };

  void passNamesUp(llvm::CallInst &call) const;
  void flatten(llvm::Function &function, size_t limit, unsigned depth);

  Compiler compiler;
  Optimizer &optimizer;
  const Owners &owners;
  llvm::DenseMap<const llvm::Function *, Flattened> functions;
  llvm::DenseSet<const llvm::DISubprogram *> accessors;
};

} // namespace warplint::engine
