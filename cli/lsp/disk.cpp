#include "cli/lsp/disk.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <sys/stat.h>

namespace warplint::lsp {

std::optional<std::string> readFile(llvm::StringRef path) {
  if (!llvm::sys::fs::is_regular_file(path))
    return std::nullopt;
  auto buffer = llvm::MemoryBuffer::getFileAsStream(path);
  return buffer ? std::optional((*buffer)->getBuffer().str()) : std::nullopt;
}

Stamps::Stamp Stamps::stampOf(const std::string &path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0)
    return {};
  // `cp -p` can keep the time of modification, but not this one.
  return {llvm::sys::toTimePoint(status.st_ctim.tv_sec, status.st_ctim.tv_nsec)
              .time_since_epoch()
              .count(),
          status.st_size, status.st_ino};
}

void Stamps::add(const std::string &path) {
  if (!contains(path))
    stamps[path] = stampOf(path);
}

void Stamps::keepOnly(llvm::ArrayRef<std::string> paths) {
  std::erase_if(stamps,
                [&](const auto &entry) { return !llvm::binary_search(paths, entry.first); });
}

void Stamps::forEach(llvm::function_ref<void(const std::string &)> visit) const {
  for (const auto &[path, stamp] : stamps)
    visit(path);
}

std::vector<std::string> Stamps::update() {
  std::vector<std::string> changed;
  for (auto &[path, stamp] : stamps)
    if (Stamp now = stampOf(path); std::exchange(stamp, now) != now)
      changed.push_back(path);
  return changed;
}

} // namespace warplint::lsp
