#pragma once

#include "analysis/report/options.h"

#include <llvm/IR/PassManager.h>

namespace llvm {
class Loop;
} // namespace llvm

namespace warplint::engine {

/// Whether `#pragma unroll 1` or its like forbids unrolling.
bool isUnrollingForbidden(const llvm::Loop &loop);

/// Unrolls the loops that `compiler` would, where that can change their accesses: by freeing an
/// array from memory, or by bringing neighbouring addresses together. Returns whether it unrolled
/// any.
bool unrollLoops(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                 Compiler compiler);

} // namespace warplint::engine
