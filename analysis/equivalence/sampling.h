#pragma once

// Chooses the blocks to run of a launch that is too large to run whole. It runs only the slices of
// the kernels that give the addresses of their stores.

#include "analysis/equivalence/trials.h"

namespace warplint::equivalence {

struct Sample {
  Both<std::vector<uint64_t>> blocks;
  /// If set, the two lists do not store to the same places. All blocks that store to these
  /// addresses are in them.
  std::optional<std::set<uint64_t>> required;
  /// The lists are only in proportion: no store shows that they do the same part of the work.
  bool isGuess = false;
};

struct Sampling {
  std::optional<Sample> sample;
  /// The first blocks of the two store alike, and those of the sample do not. So it can show
  /// that they differ, but not that they agree.
  bool driftsApart = false;
};

/// Takes about `count` places of the old grid: its corners, their neighbours, and some at random.
/// It holds all stores of both launches against each other if that takes at most `scanLimit` steps.
Sampling chooseBlocks(Both<const Code *> slices, const Trial &trial, Inputs &inputs, Meter &meter,
                      unsigned count, uint64_t blockLimit, uint64_t scanLimit);

} // namespace warplint::equivalence
