#pragma once

#include "analysis/report/options.h"
#include "analysis/source/analyses.h"
#include "analysis/source/notes.h"

#include <memory>

namespace warplint::engine {

/// Runs those of LLVM's passes that add, remove or move memory accesses.
class Optimizer {
public:
  explicit Optimizer(Compiler compiler);
  Optimizer(const Optimizer &) = delete;
  Optimizer &operator=(const Optimizer &) = delete;
  ~Optimizer();

  /// See `KernelCompiler::compile` for `forTotals`.
  Notes optimize(llvm::Function &function, bool forTotals);

  /// Brings the control flow into the form that `CompiledKernel` describes.
  void normalize(llvm::Function &kernel, Notes &notes);

  /// They hold until `forget`.
  Analyses analysesOf(llvm::Function &kernel);
  void forget(llvm::Function &function);

private:
  struct Passes;
  std::unique_ptr<Passes> passes;
};

} // namespace warplint::engine
