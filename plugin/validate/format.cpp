#include "plugin/validate/format.h"

#include "support/lines.h"

#include <clang/Format/Format.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;

namespace warplint {
namespace {

std::optional<format::FormatStyle> styleOf(const std::string &path, llvm::StringRef text,
                                           llvm::vfs::FileSystem &files) {
  std::optional<format::FormatStyle> style = llvm::expectedToOptional(
      format::getStyle("file", path, "none", text, &files, /*AllowUnknownOptions=*/true,
                       [](const llvm::SMDiagnostic &, void *) {}));
  if (!style || style->DisableFormat)
    return std::nullopt;
  style->SortIncludes.Enabled = false;
  return style;
}

std::optional<tooling::Replacements> replacementsOf(llvm::ArrayRef<Edit> edits,
                                                    const std::string &path, const Lines &lines) {
  tooling::Replacements replacements;
  for (const auto &[range, text] : edits) {
    size_t begin = lines.offsetOf(range.line, range.column);
    size_t end = range.endLine == 0 ? begin : lines.offsetOf(range.endLine, range.endColumn);
    if (llvm::errorToBool(replacements.add({path, unsigned(begin), unsigned(end - begin), text})))
      return std::nullopt;
  }
  return replacements;
}

std::pair<unsigned, unsigned> placeAt(size_t offset, const Lines &lines) {
  auto numbers = llvm::seq_inclusive(1U, lines.count());
  unsigned line = *std::prev(llvm::partition_point(
      numbers, [&](unsigned number) { return lines.offsetOf(number, 1) <= offset; }));
  return {line, offset - lines.offsetOf(line, 1) + 1};
}

} // namespace

std::vector<Edit> inUsersStyle(llvm::ArrayRef<Edit> edits, const std::string &path,
                               llvm::StringRef text, llvm::vfs::FileSystem &files) {
  std::optional<format::FormatStyle> style = styleOf(path, text, files);
  if (!style)
    return edits;
  Lines lines(text);
  std::optional<tooling::Replacements> replacements = replacementsOf(edits, path, lines);
  if (replacements)
    replacements =
        llvm::expectedToOptional(format::formatReplacements(text, *replacements, *style));
  if (!replacements)
    return edits;
  std::vector<Edit> formatted;
  for (const tooling::Replacement &each : *replacements) {
    auto [line, column] = placeAt(each.getOffset(), lines);
    auto [endLine, endColumn] = placeAt(each.getOffset() + each.getLength(), lines);
    if (text.substr(each.getOffset(), each.getLength()) != each.getReplacementText())
      formatted.push_back(
          {{path, line, column, endLine, endColumn}, each.getReplacementText().str()});
  }
  return formatted;
}

} // namespace warplint
