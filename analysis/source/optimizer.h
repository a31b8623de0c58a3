#pragma once

#include "analysis/report/options.h"
#include "analysis/source/analyses.h"

#include <memory>

namespace warplint::engine {

/// Runs those of LLVM's passes that add, remove or move memory accesses.
class Optimizer {
public:
  explicit Optimizer(Compiler compiler);
  Optimizer(const Optimizer &) = delete;
  Optimizer &operator=(const Optimizer &) = delete;
  ~Optimizer();

  /// Moves the fields of struct variables to registers, and no more. That keeps a function of
  /// nested views small enough to inline.
  void promoteStructs(llvm::Function &function);

  void optimize(llvm::Function &function);

  /// Brings the control flow into the form that `Kernel` describes.
  void normalize(llvm::Function &kernel);

  /// They hold until `forget`.
  Analyses analysesOf(llvm::Function &kernel);
  void forget(llvm::Function &function);

private:
  struct Passes;
  std::unique_ptr<Passes> passes;
};

} // namespace warplint::engine
