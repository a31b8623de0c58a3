#pragma once

#include "analysis/analyze.h"
#include "analysis/source/compile.h"

#include <llvm/ADT/DenseMap.h>

namespace warplint::engine {

/// Tells where in the user's source an instruction stands.
class Places {
public:
  Places(const Program &program, const KernelCompiler &compiler)
      : program(program), compiler(compiler) {}

  /// The places outside system headers, innermost first. Empty if there are none.
  std::vector<Location> chainOf(const llvm::DILocation *location) const;

  /// Where a finding stands: at the innermost of those that is not in an accessor.
  std::optional<Location> forFinding(const llvm::DILocation *location) const;

private:
  bool isUsers(const llvm::DILocation &location) const;

  const Program &program;
  const KernelCompiler &compiler;
  mutable llvm::DenseMap<const void *, bool> userFiles;
};

} // namespace warplint::engine
