#pragma once

#include "plugin/rewrite/kernel_draft.h"

namespace warplint {

/// The one number from which a kernel computes all its coordinates: the thread's index in the
/// grid, or the counter of a loop that strides over the grid or the block.
struct FlatIndex {
  const clang::VarDecl *variable = nullptr;
  /// Null unless it is a counter.
  const CountedLoop *loop = nullptr;
  /// The atom that it grows with, by 1 from lane to lane.
  const Atom *atom = nullptr;
  /// Whether it also counts the rows of the grid, by `blockIdx.y`.
  bool spansRows = false;
};

/// The index of the work that `touch` is part of, if any thread may take any of its values. Nothing
/// else in that work may tell which thread runs it.
std::optional<FlatIndex> flatIndexOf(const Touch &touch, KernelDraft &kernel);

/// The bytes by which `touch` moves when the index grows by 1, for made-up sizes; none if the
/// address is more than sums, products, quotients and remainders of the index.
std::optional<int64_t> stepOf(const Touch &touch, const FlatIndex &index);

/// The divisors, as they are written, by whose product the index must grow for `touch` to move on
/// by one element. Empty if there are none.
std::vector<const clang::Expr *> rowLengthOf(const Touch &touch, const FlatIndex &index);

} // namespace warplint
