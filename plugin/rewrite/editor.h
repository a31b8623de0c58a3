#pragma once

#include "plugin/rewrite/proof.h"
#include "plugin/rewrite/rewrite.h"

namespace warplint {

/// Gathers the edits of a rewrite, and refuses those that cannot be made.
class Editor {
public:
  explicit Editor(Proof &proof) : proof(proof) {}

  clang::CharSourceRange charactersOf(clang::SourceRange tokens);
  std::string textOf(clang::SourceRange tokens);
  /// The same, in parentheses unless it binds as tightly as a product.
  std::string factorOf(const clang::Expr &expression);
  void add(clang::CharSourceRange characters, const std::string &text);
  void replaceCharacter(clang::SourceLocation at, const std::string &text);
  void replace(clang::SourceRange tokens, const std::string &text);
  void insertBefore(clang::SourceLocation token, const std::string &text);
  /// Adds statements after a declaration: on lines of their own, if it has one.
  void insertAfter(const clang::VarDecl &variable, llvm::ArrayRef<std::string> lines);
  /// Adds a declaration before the one at `start` and its comments. Lines may hold '\n'.
  void declareBefore(clang::SourceLocation start, llvm::ArrayRef<std::string> lines);

  /// Refuses unless the construct with these tokens is written out where it is used, if only as a
  /// macro's argument. Text that a macro builds on may serve other code too.
  void requireWritten(llvm::ArrayRef<clang::SourceLocation> tokens, const llvm::Twine &what);

  /// The same for the text of a launch.
  void requireWritten(const clang::CUDAKernelCallExpr &launch);

  /// Adds the edits of `other`, which may be for another translation unit.
  void take(const Editor &other);

  Rewrite finish(std::string action, bool affectsAllKernels = false);

private:
  void add(const Edit &edit);
  void insertAfter(clang::SourceRange statement, llvm::ArrayRef<std::string> lines);
  std::string separatorBefore(clang::SourceLocation &start) const;

  Proof &proof;
  std::vector<Edit> edits;
};

/// Where the declaration starts that holds `decl` and stands in a namespace, or with
/// `pastNamespaces` in the file itself.
clang::SourceLocation startOfOutermost(const clang::Decl &decl, bool pastNamespaces = false);

/// Where the kernel's name starts, before which `__launch_bounds__` goes.
clang::SourceLocation startOfName(const clang::FunctionDecl &kernel);

/// "tile" for "ns::f<2>::tile", and "Pair" for "ns::Pair<a::b>".
std::string plainName(llvm::StringRef name);

} // namespace warplint
