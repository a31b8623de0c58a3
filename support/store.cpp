#include "support/store.h"

#include "support/output.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MathExtras.h>

#include <unistd.h>

namespace warplint {
namespace {

namespace fs = llvm::sys::fs;

// An entry is this line with a checksum of the rest, the observations, an empty line, and the
// value. Spaces at the end of the first line align the value.
constexpr llvm::StringLiteral header = "warplint cache 1 ";
constexpr size_t alignment = 16;

/// Each entry of this size is followed by a pruning, so that one long run cannot fill the disk.
constexpr size_t largeEntry = 1 << 20;

void pruneEvery(std::chrono::seconds interval, const std::string &directory) {
  llvm::CachePruningPolicy policy;
  policy.Interval = interval;
  policy.Expiration = std::chrono::hours(24 * 30);
  policy.MaxSizeBytes = uint64_t{1} << 30;
  llvm::pruneCache(directory, policy);
}

} // namespace

Store::Store(std::string directory) : directory(std::move(directory)) {
  if (isOn() && fs::create_directories(this->directory))
    this->directory.clear();
}

std::string Store::pathOf(llvm::StringRef key) const {
  // LLVM prunes only files with this prefix.
  return directory + "/llvmcache-" + hashOf(key);
}

std::optional<Store::View> Store::view(llvm::StringRef key,
                                       llvm::function_ref<bool(llvm::StringRef)> holds) const {
  auto file = llvm::MemoryBuffer::getFile(isOn() ? pathOf(key) : "", /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    return std::nullopt;
  auto [first, body] = (*file)->getBuffer().split('\n');
  if (!first.consume_front(header) || first.rtrim() != hashOf(body))
    return std::nullopt;
  auto [observations, value] = body.split("\n\n");
  if (!observations.empty() && !llvm::all_of(llvm::split(observations, '\n'), holds))
    return std::nullopt;
  return View{std::move(*file), value};
}

std::optional<Store::Entry> Store::find(llvm::StringRef key) {
  Observations observations;
  std::optional<View> found = view(key, [&](llvm::StringRef observation) {
    observations.emplace_hint(observations.end(), observation);
    auto [known, isNew] = checked.try_emplace(observation);
    if (isNew)
      known->second = stillHolds(observation);
    return known->second;
  });
  return found ? std::optional(Entry{std::move(observations), found->value.str()}) : std::nullopt;
}

void Store::put(llvm::StringRef key, const Entry &entry) const {
  if (!isOn())
    return;
  std::string body = llvm::join(entry.observations, "\n") + "\n\n";
  size_t valueAt = body.size();
  body += entry.value;
  std::string first = header.str() + hashOf(body);
  first.resize(llvm::alignTo(first.size() + 1 + valueAt, alignment) - 1 - valueAt, ' ');
  llvm::consumeError(replaceFiles({{pathOf(key), first + "\n" + body}}));
  if (body.size() >= largeEntry)
    pruneEvery({}, directory);
}

void Store::inTurn(llvm::StringRef key, llvm::function_ref<void()> make) const {
  int lock = -1;
  if (!isOn() || fs::openFileForWrite(pathOf(key) + ".lock", lock))
    return;
  std::ignore = fs::tryLockFile(lock, std::chrono::seconds(30));
  make();
  close(lock);
}

void Store::prune() const {
  if (isOn())
    pruneEvery(std::chrono::minutes(20), directory);
}

const std::string &hashOfThisProgram() {
  static const std::string hash = [] {
    auto program = llvm::MemoryBuffer::getFile("/proc/self/exe");
    return program ? hashOf((*program)->getBuffer()) : "";
  }();
  return hash;
}

} // namespace warplint
