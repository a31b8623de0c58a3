#pragma once

#include "analysis/report/location.h"
#include "analysis/source/inliner.h"

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class DILocation;
} // namespace llvm

namespace warplint::engine {

/// Tells where in the user's source an instruction stands.
class Places {
public:
  Places(const std::function<bool(llvm::StringRef)> &isSystemFile, const Inliner &inliner)
      : isSystemFile(isSystemFile), inliner(inliner) {}

  /// The places outside system headers, innermost first. Empty if there are none.
  std::vector<Location> chainOf(const llvm::DILocation *location) const;

  /// Where a finding stands: at the innermost of those that is not in an accessor.
  std::optional<Location> forFinding(const llvm::DILocation *location) const;

private:
  bool isUsers(const llvm::DILocation &location) const;

  const std::function<bool(llvm::StringRef)> &isSystemFile;
  const Inliner &inliner;
  mutable llvm::DenseMap<const void *, bool> userFiles;
};

} // namespace warplint::engine
