#pragma once

#include "analysis/analyze.h"

namespace warplint {

struct PairedKernel : KernelFunction {
  /// Its symbol in the cubin; empty if it is not there.
  llvm::StringRef machineSymbol;
};

/// The program's kernels, each with its machine code, and then the adopted ones.
std::vector<PairedKernel> pairKernels(const Program &program);

} // namespace warplint
