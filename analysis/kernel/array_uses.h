#pragma once

// What a kernel does with an array that its sites' addresses do not show.

#include "analysis/kernel/explainer.h"

namespace warplint::engine {

/// Whether the address lies in an array of rows, and is computed without a variable index of a row,
/// as `(&tile[0][0])[i]` and `tile[0][i]` are.
bool ignoresRows(const Expression &written);

/// The instructions that take one address in an array and access a whole range from there: bulk
/// copies and tensor-core operands.
struct BulkUses {
  /// The longest `cp.async.bulk`; 0 if there is none.
  uint64_t bytes = 0;
  /// The range of one of them is unknown, as a descriptor or a variable gives it.
  bool isUnbounded = false;
};

BulkUses bulkUsesOf(const Expression &written);

} // namespace warplint::engine
