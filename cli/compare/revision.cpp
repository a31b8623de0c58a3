#include "cli/compare/revision.h"

#include "support/isolate.h"
#include "support/paths.h"
#include "support/tools.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <sys/mman.h>
#include <unistd.h>

namespace warplint {
namespace {

constexpr unsigned secondsLimit = 600;

/// What Git prints. Only its plumbing is used, as `git diff` would refresh the index.
llvm::Expected<std::string> git(const std::string &folder, std::vector<std::string> words) {
  words.insert(words.begin(), {"git", "-c", "core.fsmonitor=false"});
  int output = memfd_create("git", MFD_CLOEXEC);
  llvm::Expected<std::string> complaint = isolate([&] {
    llvm::Expected<std::unique_ptr<Tools>> tools = Tools::open(secondsLimit);
    return llvm::toString(tools ? (*tools)->run(words, folder, output) : tools.takeError());
  });
  auto printed = llvm::MemoryBuffer::getOpenFile(output, "git", -1, false, /*IsVolatile=*/true);
  close(output);
  if (!complaint)
    return complaint;
  if (!complaint->empty())
    return llvm::createStringError(*complaint);
  if (!printed)
    return llvm::errorCodeToError(printed.getError());
  return (*printed)->getBuffer().str();
}

std::string firstLine(llvm::StringRef text) { return text.split('\n').first.str(); }

} // namespace

llvm::Expected<Revision> Revision::open(const std::string &folder, const std::string &name) {
  llvm::Expected<std::string> top = git(folder, {"rev-parse", "--show-toplevel"});
  if (!top)
    return top.takeError();
  Revision revision;
  revision.top = realPath(firstLine(*top));
  llvm::Expected<std::string> commit =
      git(folder, {"rev-parse", "--verify", "--end-of-options", name + "^{commit}"});
  if (!commit) {
    llvm::consumeError(commit.takeError());
    return llvm::createStringError("Git knows no revision '" + name +
                                   "'; a shallow clone has to fetch it first");
  }
  llvm::Expected<std::string> changes = git(
      revision.top, {"diff-index", "--raw", "-z", "-M", "--no-abbrev", firstLine(*commit), "--"});
  if (!changes)
    return changes.takeError();

  // ":MODE MODE BLOB BLOB STATUS", and then one path, or two for a rename.
  llvm::StringRef rest = *changes;
  auto next = [&] { return std::exchange(rest, rest.split('\0').second).split('\0').first; };
  while (!rest.empty()) {
    llvm::SmallVector<llvm::StringRef, 5> words;
    next().split(words, ' ');
    if (words.size() != 5)
      return llvm::createStringError("cannot read what `git diff-index` printed");
    for (int paths = words[4].starts_with("R") ? 2 : 1; paths > 0; --paths) {
      std::string path = absolutePath(next(), revision.top);
      if (words[0] == ":160000" || words[1] == "160000")
        revision.submodules.push_back(path);
      else if (words[4] == "A")
        revision.added.insert(path);
      else if (words[0].starts_with(":100"))
        revision.blobs[path] = words[2];
    }
  }
  return revision;
}

llvm::Expected<std::map<std::string, std::string>>
Revision::changedTexts(llvm::function_ref<bool(const std::string &)> isWanted) const {
  std::map<std::string, std::string> texts;
  for (const auto &[path, blob] : blobs) {
    if (!isWanted(path))
      continue;
    llvm::Expected<std::string> text = git(top, {"cat-file", "blob", blob});
    if (!text)
      return text.takeError();
    if (auto now = llvm::MemoryBuffer::getFile(path); !now || (*now)->getBuffer() != *text)
      texts[path] = std::move(*text);
  }
  return texts;
}

} // namespace warplint
