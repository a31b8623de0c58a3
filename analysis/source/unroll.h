#pragma once

#include "analysis/report/options.h"
#include "analysis/source/notes.h"
#include "analysis/source/polynomial.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PassManager.h>

namespace llvm {
class Loop;
class ScalarEvolution;

} // namespace llvm

namespace warplint::engine {

/// Whether a value is the same in all iterations, also if it is still computed in each.
bool isInvariant(const llvm::Value *value, const llvm::Loop &loop);

/// By how many bytes an address grows in each iteration, if by a constant.
std::optional<int64_t> strideOf(const llvm::Value *pointer, const llvm::Loop &loop,
                                Polynomials &polynomials);

using Followers = llvm::SmallSetVector<llvm::Instruction *, 32>;

/// The values in a loop that are computed from its own counters, and not just from inner loops'.
Followers followersOf(const llvm::Loop &loop);

/// Whether a loop is known to be short enough for a compiler to unroll it whole unasked.
bool hasFewTrips(const llvm::Loop &loop, llvm::ScalarEvolution &evolution);

/// Whether `#pragma unroll 1` or its like forbids unrolling.
bool isUnrollingForbidden(const llvm::Loop &loop);

/// Unrolls the loops that `compiler` would, where that can change their accesses: by freeing an
/// array from memory, or by bringing equal or neighbouring addresses together. Equal
/// addresses matter only `forTotals`. Returns whether it unrolled any.
bool unrollLoops(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                 Compiler compiler, Notes &notes, bool forTotals);

} // namespace warplint::engine
