#include "cli/formats/source_cache.h"

#include "project/database/file_kind.h"
#include "support/inputs.h"

#include <llvm/Support/FileSystem.h>

namespace warplint {

const SourceCache::File &SourceCache::file(llvm::StringRef path) {
  auto [entry, isNew] = files.try_emplace(path);
  File &file = entry->second;
  if (!isNew || !llvm::sys::fs::is_regular_file(path) || kindOfFile(path.str()) != FileKind::Source)
    return file;
  if (auto buffer = readInput(path)) {
    file.buffer = std::move(*buffer);
    file.lines = Lines(file.buffer->getBuffer());
  }
  return file;
}

bool SourceCache::hasLine(llvm::StringRef path, unsigned number) {
  return number != 0 && file(path).lines.offsetOf(number, 1) < contents(path).size();
}

llvm::StringRef SourceCache::line(llvm::StringRef path, unsigned number) {
  return file(path).lines[number];
}

llvm::StringRef SourceCache::text(const Location &location) {
  llvm::StringRef whole = line(location.file, location.line);
  if (location.column == 0 || location.endLine == 0)
    return "";
  return whole.slice(location.column - 1,
                     location.endLine == location.line ? location.endColumn - 1 : whole.size());
}

llvm::StringRef SourceCache::contents(llvm::StringRef path) {
  const File &found = file(path);
  return found.buffer ? found.buffer->getBuffer() : "";
}

} // namespace warplint
