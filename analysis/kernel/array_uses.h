#pragma once

// What a kernel does with an array that its sites' addresses do not show.

#include "analysis/kernel/explainer.h"

namespace warplint::engine {

/// Whether the address lies in an array of rows, and is computed without a variable index of a row,
/// as `(&tile[0][0])[i]` and `tile[0][i]` are.
bool ignoresRows(const Expression &written);

/// The instructions that are given one address in an array, and go on from there.
struct BulkUses {
  /// The longest `cp.async.bulk`; 0 if there is none.
  uint64_t bytes = 0;
  /// A descriptor or a length that is not constant says how far one goes.
  bool isUnbounded = false;
};

BulkUses bulkUsesOf(const Expression &written);

} // namespace warplint::engine
