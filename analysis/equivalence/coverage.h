#pragma once

// Which of the code that one kernel has, and the other lacks, was run.

#include "analysis/equivalence/code.h"
#include "analysis/equivalence/equivalence.h"

namespace warplint::equivalence {

struct Gaps {
  /// The first changed line that never ran but could, or that never branched one way on data.
  std::optional<Note> first;
  /// What changed branches that went only one way compare the sizes with.
  std::set<int64_t> constants;
  unsigned changedLines = 0, changedLinesRun = 0;
};

/// `ways` is the union of `Run::ways`. A way that no lane took counts as impossible unless its
/// branch depends on data or on something in `varied`; see `depends`. Where only chosen blocks ran,
/// the first and the last stand for all others, unless a branch tests a block's index for equality.
Gaps gapsIn(const Code &code, const Code &other, const std::vector<uint8_t> &ways, uint64_t varied,
            bool isSampled);

} // namespace warplint::equivalence
