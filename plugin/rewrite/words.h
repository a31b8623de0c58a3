#pragma once

// What can be told of text without parsing it.

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace warplint {

/// An identifier, with what its neighbours suggest. Each flag errs towards true.
struct Word {
  llvm::StringRef text;
  clang::SourceLocation location;
  /// As in `#define N`, `int n = 4;` or `void f(`.
  bool mayDeclare = false;
  /// Of these, a macro or a function: naming it runs code.
  bool mayDefineCode = false;
  /// As in `n += 4`, `&n` or `f(n)`.
  bool mayChange = false;
};

/// A range of tokens as it is written, or the macro uses that it comes from.
std::vector<clang::Token> tokensIn(clang::SourceRange range,
                                   const clang::Preprocessor &preprocessor);

/// Of those, the identifiers. Members are left out, unless they are called.
std::vector<Word> wordsIn(clang::SourceRange tokens, const clang::Preprocessor &preprocessor);

/// The definitions that the macro `name` had outside system headers, from its name to its end.
std::vector<clang::SourceRange> macrosNamed(llvm::StringRef name,
                                            clang::Preprocessor &preprocessor);

} // namespace warplint
