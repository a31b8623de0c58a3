#include "cli/formats/patch.h"

#include "plugin/validate/apply.h"
#include "support/diff.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint {

std::vector<std::string> patchLines(const Fix &fix, SourceCache &sources) {
  std::vector<std::string> lines;
  for (const auto &[file, edits] : byFile(fix.edits)) {
    llvm::StringRef before = sources.contents(file);
    std::string after = llvm::expectedToOptional(applyEdits(before, edits)).value_or(before.str());
    std::string patch = unifiedDiff(file, before, after);
    for (llvm::StringRef line : llvm::split(patch, '\n'))
      if (line = line.rtrim('\r'); !line.empty() && !line.starts_with("--- a/"))
        lines.push_back(line.str());
  }
  return lines;
}

} // namespace warplint
