#include "plugin/fixes/apply.h"

#include "support/lines.h"

#include <set>

namespace warplint {

llvm::Expected<std::string> applyEdits(llvm::StringRef text, llvm::ArrayRef<Edit> edits) {
  Lines lines(text);
  auto isInText = [&](unsigned line, unsigned column) {
    return line <= lines.count() && column <= lines[line].size() + 1;
  };
  std::set<std::tuple<size_t, size_t, llvm::StringRef>> ordered;
  for (const auto &[range, replacement] : edits) {
    if (!isInText(range.line, range.column) || !isInText(range.endLine, range.endColumn))
      return llvm::createStringError("an edit lies outside the text");
    size_t begin = lines.offsetOf(range.line, range.column);
    size_t end = range.endLine == 0 ? begin : lines.offsetOf(range.endLine, range.endColumn);
    ordered.emplace(begin, end, replacement);
  }
  std::string edited;
  size_t done = 0;
  std::optional<size_t> previous;
  for (auto [begin, end, replacement] : ordered) {
    if (begin < done || begin == previous || end < begin)
      return llvm::createStringError("two edits overlap");
    edited += text.slice(done, begin);
    edited += replacement;
    done = end;
    previous = begin;
  }
  return edited + text.substr(done).str();
}

} // namespace warplint
