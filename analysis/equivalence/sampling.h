#pragma once

// Chooses the blocks to run of a launch that is too large to run whole.

#include "analysis/equivalence/survey.h"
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

struct Effort {
  /// The places of the old grid to take: its corners, their neighbours, and some at random.
  unsigned count = 2;
  /// With these it also takes a block for each outcome of each decision, and about `spare` blocks
  /// for combinations of outcomes.
  std::optional<Both<Survey>> surveys;
  uint64_t spare = 0;
  /// All stores of both launches are held against each other if that takes at most `scanLimit`
  /// steps, or at most `limit` where they seem to differ.
  uint64_t scanLimit = 0, limit = 0;
};

/// `slices` are those of `keepOnlyAddresses`.
Sampling chooseBlocks(Both<const Code *> slices, const Trial &trial, Inputs &inputs, Meter &meter,
                      const Effort &effort);

} // namespace warplint::equivalence
