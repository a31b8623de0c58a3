#pragma once

// Two forms of a translation unit, side by side:
//
//   Source ─► Version ─┐                ┌► results.h: both are run ──────────► verdict
//   Source ─► Version ─┴► kernels paired┴► prices.h: at the same sizes ──────► costs

#include "plugin/compare/prices.h"
#include "plugin/compare/results.h"

namespace warplint {

struct CompareOptions {
  /// If not empty, a pattern for the new kernels, while `Settings::kernels` picks the old ones.
  /// Else kernels are paired by name.
  std::string with;
  bool costOnly = false;
  /// Pairs whose code and launches are identical are left out, and nothing is compiled for them.
  bool onlyChanged = false;
  /// Told what is being done, if set.
  std::function<void(const std::string &)> onProgress;
};

struct KernelPair {
  /// With both kernels, also where they have no price.
  Costs costs;
  /// None under `costOnly`.
  std::optional<equivalence::Comparison> results;
  /// Code and launches are the same, so nothing was run.
  bool isIdentical = false;
};

/// Places are absolute.
struct SourceComparison {
  std::vector<KernelPair> pairs;
  /// The kernels that only one side has.
  std::vector<KernelInfo> added, removed;
  std::vector<Problem> problems;
  std::vector<std::string> notices;
};

/// Works in this process. The `contents` of `before` may name a file by its real path.
SourceComparison compareSources(Source before, Source after, const Settings &settings,
                                const CompareOptions &options);

} // namespace warplint
