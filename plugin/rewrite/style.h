#pragma once

#include <clang/AST/Type.h>
#include <llvm/ADT/StringSet.h>

#include <string>
#include <vector>

namespace clang {
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace warplint {

/// Code without its indentation. One entry may hold several lines, parted by '\n'.
using Lines = std::vector<std::string>;

/// How the author of a function indents, sets braces and names variables.
class Style {
public:
  /// New names avoid those of `functions`, of which the first gives the style.
  Style(llvm::ArrayRef<const clang::FunctionDecl *> functions, clang::Preprocessor &preprocessor);

  /// A name that nothing has yet, from `words` in snake case: "other_sum" may give "otherSum2".
  std::string fresh(llvm::StringRef words);
  /// The same, but one name for all who ask with these words.
  std::string shared(llvm::StringRef words);

  /// `head { body }`, or without braces for one plain statement.
  std::string block(const std::string &head, const Lines &body) const;
  std::string braced(const std::string &head, const Lines &body) const;
  std::string indented(const Lines &lines) const;

  /// As a template would write it: `T`, and not what `T` is in this instantiation.
  std::string spell(clang::QualType type) const;

  /// One level of indentation.
  std::string step = "  ";
  bool bracesOnOwnLine = false;

private:
  std::optional<std::string> asDeclared(clang::QualType type) const;

  /// The types of the variables that the functions name.
  std::vector<const clang::TypeSourceInfo *> written;
  clang::Preprocessor *preprocessor;
  const clang::ASTContext *ast;
  llvm::StringSet<> taken;
  llvm::StringMap<std::string> given;
  bool isSnakeCase = false;
};

/// The white space at the start of the line that `location` is in.
llvm::StringRef indentationAt(clang::SourceLocation location, const clang::SourceManager &sources);

/// Whether only white space stands before `location` in its line.
bool startsLine(clang::SourceLocation location, const clang::SourceManager &sources);

/// `text` in parentheses, if it binds less tightly than a sum.
std::string asTerm(llvm::StringRef text);
/// `text` in parentheses, unless it is a name, a number, a call or a product already.
std::string asFactor(llvm::StringRef text);
/// The same, but a product gets them too, as it must behind `/` or `%`.
std::string asOperand(llvm::StringRef text);

} // namespace warplint
