#include "analysis/source/places.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Path.h>

namespace warplint::engine {
namespace {

Location pointOf(const llvm::DILocation &location) {
  return {location.getFilename().str(), location.getLine(), std::max(location.getColumn(), 1U)};
}

} // namespace

Owner Places::ownerOf(const llvm::DILocation &location) const {
  return location.getLine() != 0 ? owners.of(location.getFile()) : Owner::System;
}

std::vector<Location> Places::chainOf(const llvm::DILocation *location) const {
  std::vector<Location> chain;
  for (; location; location = location->getInlinedAt())
    if (ownerOf(*location) != Owner::System)
      chain.push_back(pointOf(*location));
  return chain;
}

std::optional<Location> Places::forFinding(const llvm::DILocation *location) const {
  for (Owner owner : {Owner::User, Owner::Library}) {
    const llvm::DILocation *best = nullptr;
    for (const llvm::DILocation *link = location; link; link = link->getInlinedAt()) {
      if (ownerOf(*link) != owner)
        continue;
      best = link;
      if (!inliner.isAccessor(link->getScope()->getSubprogram()))
        break;
    }
    // Users choose CUTLASS's tiles, but nothing of how Kokkos reduces or schedules.
    if (best && !llvm::sys::path::filename(best->getFilename()).starts_with("Kokkos_"))
      return pointOf(*best);
  }
  return std::nullopt;
}

} // namespace warplint::engine
