#pragma once

#include "analysis/hardware/gpu.h"

#include <llvm/ADT/SmallVector.h>

namespace warplint {

/// One transfer from or to global memory. From compute capability 5.0 on, it is a sector.
struct Transaction {
  uint64_t address = 0;
  unsigned bytes = 0;
  /// The lanes that it serves.
  LaneMask lanes = 0;
  /// Of `bytes`, those in sectors that it leaves out.
  unsigned skippedBytes = 0;
};

using Transactions = llvm::SmallVector<Transaction, 32>;

/// The transactions of a global `request`, in the order of the lane groups that issue them.
Transactions transactionsOf(const Gpu &gpu, const Request &request);

/// Fills in the figures of a global or texture `request`.
void countGlobal(const Gpu &gpu, const Request &request, Counts &counts);

/// Fills in the figures of a local `request`.
void countLocal(const Gpu &gpu, const Request &request, Counts &counts);

} // namespace warplint
