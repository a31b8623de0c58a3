#pragma once

#include "cli/baseline/baseline.h"

namespace warplint {

/// A run, as it relates to a baseline.
struct BaselineScope {
  /// The baseline's folder; absolute.
  std::string folder;
  /// Whether the run left out kernels of the files that it read.
  bool isPartial = false;
};

struct Comparison {
  /// The findings that were dropped because the baseline has them.
  size_t known = 0;
  /// A sentence for each reported access that is now cheaper, or gone.
  std::vector<std::string> improvements;
  /// The way of counting of the baseline and of this run, if they differ for some kernel.
  std::optional<std::pair<std::string, std::string>> countings;
  /// How many findings were made remarks, as only the other way of counting may have made them new
  /// or worse.
  size_t excused = 0;
};

/// Leaves in `outcome` the findings that are new or worse, each with a note that says which.
Comparison applyBaseline(const Baseline &baseline, const BaselineScope &scope, Outcome &outcome);

/// The baseline of `outcome`, with the entries of `old` for the code that the run did not see.
Baseline updateBaseline(const Baseline &old, const BaselineScope &scope, const Outcome &outcome);

} // namespace warplint
