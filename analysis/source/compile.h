#pragma once

#include "analysis/report/options.h"
#include "analysis/source/site.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <memory>

namespace llvm {
class DISubprogram;
class Function;
class Module;
} // namespace llvm

namespace warplint::engine {

/// A call whose accesses cannot be seen.
struct HiddenCall {
  const llvm::DILocation *location;
  std::string reason;
};

/// A kernel as an optimising compiler would leave it, with all calls inlined, only two-way
/// branches, and loops in LLVM's simplified and closed form.
struct CompiledKernel {
  llvm::Function *function = nullptr;
  std::vector<Site> sites;
  std::vector<HiddenCall> hiddenCalls;
  /// The bit of each loose join.
  llvm::DenseMap<const llvm::BasicBlock *, JoinSet> looseJoins{};
  /// The headers of loops that a compiler may unroll whole, or sink a load through.
  llvm::DenseSet<const llvm::BasicBlock *> fleetingLoops{};
};

/// Imitates what nvcc or Clang, and then ptxas, do to the memory accesses of a module's kernels:
///
///     inline ► promote variables ► hoist, unroll ► drop redundant accesses, sink
///            ► find sites ► merge neighbours ► fuse branches ► note what is only a guess
///
/// It runs few passes, as most of a real pipeline changes no access and loses lines and names.
class KernelCompiler {
public:
  KernelCompiler(llvm::Module &module, const AnalysisOptions &options);
  KernelCompiler(const KernelCompiler &) = delete;
  KernelCompiler &operator=(const KernelCompiler &) = delete;
  ~KernelCompiler();

  /// Changes `kernel` in place. Without `forTotals`, it leaves out what only changes how often an
  /// access is made, and not what a request costs.
  CompiledKernel compile(llvm::Function &kernel, bool forTotals);

  /// Whether a function only passes on an address that its caller chose, as `load128(p)` does.
  bool isAccessor(const llvm::DISubprogram *function) const;

private:
  struct Parts;
  std::unique_ptr<Parts> parts;
};

} // namespace warplint::engine
