#include "analysis/source/places.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace warplint::engine {
namespace {

Location pointOf(const llvm::DILocation &location) {
  return {location.getFilename().str(), location.getLine(), std::max(location.getColumn(), 1U)};
}

} // namespace

bool Places::isUsers(const llvm::DILocation &location) const {
  auto [entry, isNew] = userFiles.try_emplace(location.getFile());
  if (isNew)
    entry->second = !isSystemFile || !isSystemFile(location.getFilename());
  return entry->second && location.getLine() != 0;
}

std::vector<Location> Places::chainOf(const llvm::DILocation *location) const {
  std::vector<Location> chain;
  for (; location; location = location->getInlinedAt())
    if (isUsers(*location))
      chain.push_back(pointOf(*location));
  return chain;
}

std::optional<Location> Places::forFinding(const llvm::DILocation *location) const {
  const llvm::DILocation *best = nullptr;
  for (; location; location = location->getInlinedAt()) {
    if (!isUsers(*location))
      continue;
    best = location;
    if (!inliner.isAccessor(location->getScope()->getSubprogram()))
      break;
  }
  return best ? std::optional(pointOf(*best)) : std::nullopt;
}

} // namespace warplint::engine
