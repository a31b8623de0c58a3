#pragma once

#include "analysis/kernel/kernel.h"
#include "analysis/report/options.h"

namespace llvm {
class Module;
} // namespace llvm

namespace warplint::engine {

/// The front end for source. It makes of Clang's IR what an optimising compiler would, as far as
/// that decides the pattern of each access:
///
///     inline ► promote variables ► hoist, unroll ► drop redundant accesses, sink
///            ► find sites ► merge neighbours ► fuse branches ► describe
///
/// It runs few passes, as most of a real pipeline changes no access and loses lines and names.
class KernelCompiler {
public:
  KernelCompiler(llvm::Module &module, const AnalysisOptions &options,
                 std::function<bool(llvm::StringRef)> isSystemFile);
  KernelCompiler(const KernelCompiler &) = delete;
  KernelCompiler &operator=(const KernelCompiler &) = delete;
  ~KernelCompiler();

  /// Changes `function` in place. The result must not outlive this object.
  Kernel compile(llvm::Function &function, const Hints &hints);

private:
  struct Parts;
  std::unique_ptr<Parts> parts;
};

} // namespace warplint::engine
