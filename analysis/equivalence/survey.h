#pragma once

// Sorts all blocks of a launch into classes that decide alike, so that one of each can be run.
//
// A decision is a comparison, a minimum, a division or a conversion that follows the block's index
// and no data. Only those, and what they need, are computed: for the threads at a block's corners,
// 32 blocks at a time. For `i < 1000`, in blocks of 256, the classes are blocks 0 to 2 (less),
// block 3 (less and greater) and the rest (greater). For `i / 1000` they are the blocks in which
// the quotient changes, and the others.

#include "analysis/equivalence/run.h"

namespace warplint::equivalence {

struct BlockClass {
  uint64_t first = 0, last = 0, count = 0;
  /// Some decision comes out in it as in no earlier class. Other classes only combine outcomes.
  bool isNew = false;
};

struct Survey {
  std::vector<BlockClass> classes;
  /// For each block that stores to global memory, its first address there.
  std::vector<uint64_t> anchors;
  /// Loops were left early or classes merged, so that blocks of a class may store unequally much.
  bool isCoarse = false;

  /// Whether two blocks start to store at one address.
  bool hasTwins() const;
};

/// None if there are too many blocks.
std::optional<Survey> surveyOf(const Code &code, const Start &start, Meter &meter);

} // namespace warplint::equivalence
