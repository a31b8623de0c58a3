#pragma once

#include "analysis/report/location.h"
#include "analysis/source/inliner.h"

namespace llvm {
class DILocation;
} // namespace llvm

namespace warplint::engine {

/// Tells where in the user's source an instruction stands.
class Places {
public:
  Places(const Owners &owners, const Inliner &inliner) : owners(owners), inliner(inliner) {}

  /// The places outside system headers, innermost first. Empty if there are none.
  std::vector<Location> chainOf(const llvm::DILocation *location) const;

  /// Where a finding stands: at the innermost of those that is not in an accessor. It stands in a
  /// well-known library only if all of them do.
  std::optional<Location> forFinding(const llvm::DILocation *location) const;

private:
  Owner ownerOf(const llvm::DILocation &location) const;

  const Owners &owners;
  const Inliner &inliner;
};

} // namespace warplint::engine
