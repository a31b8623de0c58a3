#include "support/store.h"

#include "support/output.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace warplint {

// An entry is this line with a checksum of the rest, the observations, an empty line, and the
// value.
constexpr llvm::StringLiteral header = "warplint cache 1 ";

Store::Store(std::string directory) : directory(std::move(directory)) {
  if (isOn() && llvm::sys::fs::create_directories(this->directory))
    this->directory.clear();
}

std::string Store::pathOf(llvm::StringRef key) const {
  // LLVM prunes only files with this prefix.
  return directory + "/llvmcache-" + hashOf(key);
}

std::optional<Store::Entry> Store::find(llvm::StringRef key) {
  auto file = llvm::MemoryBuffer::getFile(isOn() ? pathOf(key) : "");
  if (!file)
    return std::nullopt;
  auto [first, body] = (*file)->getBuffer().split('\n');
  if (!first.consume_front(header) || first != hashOf(body))
    return std::nullopt;
  auto [observations, value] = body.split("\n\n");
  Entry entry;
  for (llvm::StringRef observation : llvm::split(observations, '\n')) {
    auto [known, isNew] = checked.try_emplace(observation);
    if (isNew)
      known->second = stillHolds(observation);
    if (!known->second)
      return std::nullopt;
    entry.observations.emplace_hint(entry.observations.end(), observation);
  }
  entry.value = value;
  return entry;
}

void Store::put(llvm::StringRef key, const Entry &entry) const {
  if (!isOn())
    return;
  std::string body = llvm::join(entry.observations, "\n") + "\n\n" + entry.value;
  llvm::consumeError(replaceFiles({{pathOf(key), (header + hashOf(body) + "\n" + body).str()}}));
}

void Store::prune() const {
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::hours(24);
  policy.Expiration = std::chrono::hours(24 * 30);
  policy.MaxSizeBytes = uint64_t{1} << 30;
  if (isOn())
    llvm::pruneCache(directory, policy);
}

} // namespace warplint
