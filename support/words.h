#pragma once

// Identifiers in C++ text that is not lexed, so those in comments and strings count too.

#include <llvm/ADT/StringExtras.h>

namespace warplint {

inline bool isInWord(char letter) {
  return llvm::isAlnum(letter) || letter == '_' || !llvm::isASCII(letter);
}

/// The offset of the first `word` from `from` on that is no part of a longer one, or `npos`.
size_t findWord(llvm::StringRef text, llvm::StringRef word, size_t from = 0);

inline bool hasWord(llvm::StringRef text, llvm::StringRef word) {
  return findWord(text, word) != llvm::StringRef::npos;
}

} // namespace warplint
