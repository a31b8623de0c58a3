#pragma once

#include "analysis/source/ir_site.h"

#include <llvm/ADT/ArrayRef.h>

namespace warplint::engine {

/// A `cp.async.bulk.tensor`.
struct TensorCopy {
  llvm::Instruction *at = nullptr;
  /// Its address in shared memory, and that of the barrier that it signals. Either may be null.
  const llvm::Value *tile = nullptr, *barrier = nullptr;
};

/// An `mbarrier.expect_tx` of a constant number of bytes.
struct ExpectedBytes {
  const llvm::Instruction *at = nullptr;
  const llvm::Value *barrier = nullptr;
  uint64_t bytes = 0;
};

/// The size of a tensor copy is in its tensor map, which the host builds. This gives the copies'
/// `sites` the bytes that their barrier expects, or else those of the array that they fill or
/// drain. The others stay without an address.
void sizeTensorCopies(llvm::ArrayRef<TensorCopy> copies, llvm::ArrayRef<ExpectedBytes> expected,
                      std::vector<IrSite> &sites);

} // namespace warplint::engine
