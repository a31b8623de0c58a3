#include "support/observations.h"

#include "support/inputs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>

#include <sys/stat.h>

namespace warplint {

bool stillHolds(llvm::StringRef observation) {
  auto [state, path] = observation.split(' ');
  if (state == "present" || state == "absent")
    return llvm::sys::fs::exists(path) == (state == "present");
  auto buffer = readInput(path);
  return buffer && hashOf((*buffer)->getBuffer()) == state;
}

std::string hashOf(llvm::StringRef text) {
  llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return llvm::utohexstr(hash.high64, true, 16) + llvm::utohexstr(hash.low64, true, 16);
}

std::string sampleOf(const std::string &path) {
  constexpr size_t end = 1 << 17;
  if (!llvm::sys::fs::is_regular_file(path))
    return "";
  noteInput(path);
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    return "";
  llvm::StringRef bytes = (*file)->getBuffer();
  return std::to_string(bytes.size()) + hashOf(bytes.take_front(end)) +
         hashOf(bytes.take_back(end));
}

bool hasChangedSince(const std::string &path, llvm::sys::TimePoint<> start) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0)
    return true;
  // A time in the future comes from a file server's clock, and tells nothing.
  llvm::sys::TimePoint<> changed =
      llvm::sys::toTimePoint(status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  return changed > start && changed <= std::chrono::system_clock::now();
}

std::optional<Observations> observeFiles(const std::set<std::string> &paths,
                                         llvm::sys::TimePoint<> start) {
  Observations observations;
  for (const std::string &path : paths) {
    if (!llvm::sys::fs::exists(path))
      observations.insert("absent " + path);
    else if (auto file = readInput(llvm::sys::fs::is_regular_file(path) ? path : "");
             file && !hasChangedSince(path, start))
      observations.insert(hashOf((*file)->getBuffer()) + " " + path);
    else
      return std::nullopt;
  }
  return observations;
}

} // namespace warplint
