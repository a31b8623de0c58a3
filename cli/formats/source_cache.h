#pragma once

#include "analysis/report/location.h"
#include "support/lines.h"
#include "support/printable.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/MemoryBuffer.h>

namespace warplint {

/// The lines of source files, for reports that quote them. Columns count from the start of a line
/// as given here, so the first line keeps its byte order mark.
class SourceCache {
public:
  /// A file that cannot be read has none.
  bool hasLine(llvm::StringRef path, unsigned number);

  /// Without its end. Empty if there is no such line.
  llvm::StringRef line(llvm::StringRef path, unsigned number);

  /// The text of `location` on its first line.
  llvm::StringRef text(const Location &location);

  llvm::StringRef contents(llvm::StringRef path);

private:
  struct File {
    std::unique_ptr<llvm::MemoryBuffer> buffer;
    Lines lines{""};
  };

  const File &file(llvm::StringRef path);

  llvm::StringMap<File> files;
};

} // namespace warplint
