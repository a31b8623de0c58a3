#pragma once

#include "analysis/machine/values.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint::machine {

/// The bits of a shared address below the rank of its block.
inline constexpr unsigned rankShift = 24;

/// Whether no count would change if `topBytes`, which are all `rank << 24`, were 0. That holds if
/// they reach only the top byte of shared addresses, and cancel in comparisons and differences.
/// `sharedAnchors` are those of the sites in shared memory.
bool onlyPlacesSharedMemory(const Builder &builder, llvm::ArrayRef<llvm::Instruction *> topBytes,
                            const llvm::DenseSet<const llvm::Value *> &sharedAnchors);

} // namespace warplint::machine
