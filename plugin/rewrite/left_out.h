#pragma once

#include "plugin/parse/parse.h"
#include "plugin/rewrite/code.h"
#include "plugin/rewrite/words.h"

#include <llvm/ADT/StringMap.h>

#include <map>

namespace warplint {

/// The user's text that another build may compile, but that is not in this one's tree: branches of
/// `#if` and `if constexpr` that were not taken, templates that were not instantiated, and lines
/// with errors. It need not parse, so only its words are known.
class LeftOut {
public:
  /// `parse` repeats the unit's compile, without a preamble. `code` holds all the user's functions.
  LeftOut(const Unit &unit, const Parse &parse, const Code &code);

  /// All its words, and those of the macros that it uses.
  llvm::ArrayRef<Word> everywhere() const { return all; }

  /// The words that another build may add to the text of `function`: those that are left out there,
  /// those of other definitions of what it names, and those of all that these name in turn.
  llvm::ArrayRef<Word> within(const clang::FunctionDecl &function);

  /// Whether `part` stands in a branch of an `#if` that `whole` is not in.
  bool mayBeAbsent(clang::SourceLocation part, clang::SourceLocation whole) const;
  /// Whether another build may take another part of `text`.
  bool varies(clang::SourceRange text) const;

private:
  void addDiscarded(const Code &code);
  void addWords(clang::SourceRange region);
  bool holds(clang::SourceRange range, clang::SourceLocation location) const;

  const Unit &unit;
  std::vector<Word> all;
  /// The words of each region, without those of macros.
  std::vector<Word> direct;
  std::vector<clang::SourceRange> branches;
  /// By name, the user's functions that were parsed, and the functions and macros that were not.
  llvm::StringMap<std::vector<clang::SourceRange>> parsed, unparsed;
  std::map<const clang::FunctionDecl *, std::vector<Word>> added;
};

/// The function whose text holds `decl`, past any lambda; null at file scope.
const clang::FunctionDecl *enclosingFunction(const clang::Decl &decl);

} // namespace warplint
