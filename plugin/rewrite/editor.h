#pragma once

#include "plugin/rewrite/proof.h"
#include "plugin/rewrite/rewrite.h"

namespace warplint {

/// Gathers the edits of a rewrite, and refuses those that cannot be made.
class Editor {
public:
  explicit Editor(Proof &proof) : proof(proof) {}

  std::string textOf(clang::SourceRange tokens);
  /// The same, in parentheses unless it binds as tightly as a product.
  std::string factorOf(const clang::Expr &expression);
  void replace(clang::SourceRange tokens, const std::string &text);
  void insertBefore(clang::SourceLocation token, const std::string &text);
  /// Adds statements next to one in a block: on lines of their own, if it has them.
  void insertBefore(const clang::Stmt &statement, llvm::ArrayRef<std::string> lines);
  void insertAfter(const clang::Stmt &statement, llvm::ArrayRef<std::string> lines);
  void insertAfter(const clang::VarDecl &variable, llvm::ArrayRef<std::string> lines);

  /// Refuses unless the construct with these tokens is written out where it is used, if only as a
  /// macro's argument. Text that a macro builds on may serve other code too.
  void requireWritten(llvm::ArrayRef<clang::SourceLocation> tokens, const llvm::Twine &what);

  clang::CharSourceRange charactersOf(clang::SourceRange tokens);
  void add(clang::CharSourceRange characters, const std::string &text);

  Rewrite finish(std::string action, bool affectsAllKernels = false);

private:
  void insertAfter(clang::SourceRange statement, llvm::ArrayRef<std::string> lines);
  std::string separatorBefore(clang::SourceLocation &start) const;

  Proof &proof;
  std::vector<Edit> edits;
};

/// "tile" for "ns::f<2>::tile", and "Pair" for "ns::Pair<a::b>".
std::string plainName(llvm::StringRef name);

} // namespace warplint
