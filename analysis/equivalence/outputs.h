#pragma once

// Holds what two runs stored and printed against each other.

#include "analysis/equivalence/run.h"

namespace warplint::equivalence {

/// From the best to the worst.
enum class Match {
  Same,
  /// The bits are equal, but nothing shows that they must be.
  EqualBits,
  Reordered,
  /// Rounding could explain the difference, but nothing shows that it does.
  Close,
  Different,
};

struct Mismatch {
  Match match = Match::Same;
  /// The first element that is `Different`, or else `Close`, or else `EqualBits`.
  std::optional<Witness> witness;
  bool hasEqualBits = false, isInPrinting = false;
  /// `Scope::precise` showed floats to be equal that are finite and not 0.
  bool isTelling = false;
  /// The bytes that `Scope::rerun` left out.
  uint64_t spoiled = 0;
};

struct Scope {
  /// If set, the runs had other blocks: only the elements that both stored count, and those here.
  const std::set<uint64_t> *required = nullptr;
  /// Another run of the old kernel. The elements in which it differs from the first do not count.
  const Run *rerun = nullptr;
  /// Runs of both kernels with the floats of precise.h. They decide what fingerprints leave open.
  const std::array<Run, 2> *precise = nullptr;
};

/// On special data only the bits count, and all NaNs are one.
Mismatch compareOutputs(const Run &before, const Run &after, Inputs &inputs, Scope scope = {});

/// Threads print in any order. Floats that are further apart than `tolerance` are different.
Mismatch comparePrinted(const Run &before, const Run &after, double tolerance);

} // namespace warplint::equivalence
