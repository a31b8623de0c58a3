#include "support/words.h"

namespace warplint {

size_t findWord(llvm::StringRef text, llvm::StringRef word, size_t from) {
  // A byte order mark is no letter.
  size_t start = text.starts_with("\xef\xbb\xbf") ? 3 : 0;
  auto isLetterAt = [&](size_t at) {
    return at >= start && at < text.size() && isInWord(text[at]);
  };
  size_t at = word.empty() ? llvm::StringRef::npos : text.find(word, from);
  while (at != llvm::StringRef::npos && (isLetterAt(at - 1) || isLetterAt(at + word.size())))
    at = text.find(word, at + 1);
  return at;
}

} // namespace warplint
