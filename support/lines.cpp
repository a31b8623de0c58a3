#include "support/lines.h"

namespace warplint {

Lines::Lines(llvm::StringRef text) : text(text) {
  for (size_t i = 0; i < text.size(); ++i)
    if (text[i] == '\n' || (text[i] == '\r' && !text.substr(i + 1).starts_with('\n')))
      starts.push_back(i + 1);
}

llvm::StringRef Lines::operator[](unsigned line) const {
  if (line == 0 || line > count())
    return {};
  return text.substr(starts[line - 1]).take_until([](char c) { return c == '\n' || c == '\r'; });
}

size_t Lines::offsetOf(unsigned line, unsigned column) const {
  if (line == 0 || line > count())
    return line == 0 ? 0 : text.size();
  return starts[line - 1] + std::min<size_t>(std::max(column, 1U) - 1, (*this)[line].size());
}

llvm::StringRef Lines::ending() const {
  return count() > 1 ? text.slice((*this)[1].size(), starts[1]) : "\n";
}

} // namespace warplint
