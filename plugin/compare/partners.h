#pragma once

#include "plugin/compare/sources.h"

namespace warplint {

struct Partners {
  const Version::Kernel *before = nullptr, *after = nullptr;
  /// They have the same code and the same launches.
  bool areIdentical = false;
};

/// The pairs to compare. What has no partner, and a pattern that fits nothing, go into `result`.
std::vector<Partners> findPartners(const Version &before, const Version &after,
                                   llvm::ArrayRef<std::string> patterns,
                                   const CompareOptions &options, SourceComparison &result);

} // namespace warplint
