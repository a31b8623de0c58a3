#pragma once

// What can be told of text without parsing it.

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace clang {
class Preprocessor;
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

/// The identifiers of a range of tokens, or of the macro uses that it comes from. Members are left
/// out, unless they are called.
std::vector<Word> wordsIn(clang::SourceRange tokens, const clang::Preprocessor &preprocessor);

/// The definitions that the macro `name` had outside system headers, from its name to its end.
std::vector<clang::SourceRange> macrosNamed(llvm::StringRef name,
                                            clang::Preprocessor &preprocessor);

} // namespace warplint
