#include "runtime/compare/files.h"

#include "runtime/recording/format.h"
#include "support/inputs.h"
#include "support/paths.h"
#include "support/symbol.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace warplint {

size_t commonEnding(llvm::StringRef a, llvm::StringRef b) {
  namespace path = llvm::sys::path;
  size_t common = 0;
  for (auto x = path::rbegin(a), y = path::rbegin(b);
       x != path::rend(a) && y != path::rend(b) && *x == *y; ++x, ++y)
    ++common;
  return common;
}

const RecordedFile *kernelFile(const Recording &recording, const RecordedLaunch &launch) {
  if (launch.accesses)
    for (const RecordedAccess &access : *launch.accesses)
      if (!access.source.empty())
        return &recording.files[access.source.back().file];
  return nullptr;
}

std::vector<std::string> matchFiles(const Recording &recording, const RecordedLaunch &launch,
                                    const KernelInfo &kernel,
                                    llvm::ArrayRef<const Access *> accesses) {
  std::set<llvm::StringRef> sources{kernel.location.file};
  for (const Access *access : accesses) {
    sources.insert(access->location.file);
    for (const Location &caller : access->callers)
      sources.insert(caller.file);
  }
  std::set<size_t> used;
  if (launch.accesses)
    for (const RecordedAccess &access : *launch.accesses)
      for (const RecordedLine &line : access.source)
        used.insert(line.file);

  std::vector<std::string> matches(recording.files.size());
  for (size_t file : used) {
    auto closeness = [&](llvm::StringRef source) {
      return commonEnding(source, recording.files[file].path);
    };
    llvm::StringRef best = *std::ranges::max_element(sources, {}, closeness);
    if (closeness(best) != 0)
      matches[file] = best;
  }

  // The kernel's file may have been renamed. Only nvcc's lines are sure to lead back to it.
  const RecordedFile *own = kernelFile(recording, launch);
  if (own != nullptr && launch.compiler == Compiler::Nvcc &&
      !llvm::is_contained(matches, kernel.location.file))
    if (std::string &match = matches[own - recording.files.data()]; match.empty())
      match = kernel.location.file;
  return matches;
}

std::string changeOf(const RecordedFile &recorded, const std::string &path) {
  auto file = readInput(path);
  if (!file || (!recorded.hash.empty() && recorded.hash == hashOfSource((*file)->getBuffer())))
    return "";
  if (size_t size = (*file)->getBufferSize(); recorded.size != 0 && size != recorded.size)
    return llvm::formatv("{0} has {1:N} bytes, but had {2:N} when the program was built", path,
                         size, recorded.size);
  return recorded.hash.empty() ? "" : path + " had other text when the program was built";
}

std::map<std::string, std::set<size_t>> filesByKernel(const Recording &recording) {
  std::map<std::string, std::set<size_t>> files;
  for (const RecordedLaunch &launch : recording.launches)
    if (std::set<size_t> &own = files[signatureOf(launch.symbol)]; launch.accesses)
      for (const RecordedAccess &access : *launch.accesses)
        for (const RecordedLine &line : access.source)
          own.insert(line.file);
  return files;
}

std::string changeAmong(const RecordedFile &recorded, llvm::ArrayRef<std::string> paths) {
  auto closeness = [&](llvm::StringRef path) { return commonEnding(path, recorded.path); };
  const std::string *best = std::ranges::max_element(paths, {}, closeness);
  return paths.empty() || closeness(*best) == 0
             ? ""
             : changeOf(recorded, pathBelow(*best, absolutePath(".")));
}

} // namespace warplint
