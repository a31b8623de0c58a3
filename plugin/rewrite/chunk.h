#pragma once

#include "plugin/rewrite/kernel_draft.h"

namespace warplint {

/// A thread's share of an array, where that of the next thread in the block follows it, as in
/// `for (i = t * length; i < min((t + 1) * length, n); ++i)`.
struct Chunk {
  const clang::Expr *length;
  /// What else the counter stays below. Like the length, each is the same for a whole block.
  std::vector<const clang::Expr *> limits;
};

/// None unless `loop` is a `for` that walks such a chunk.
std::optional<Chunk> chunkOf(const CountedLoop &loop, KernelDraft &kernel);

} // namespace warplint
