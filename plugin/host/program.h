#pragma once

#include "plugin/host/survey.h"

#include <llvm/ADT/StringMap.h>

namespace clang {
class ASTNameGenerator;
} // namespace clang

namespace warplint::host {

/// One translation unit.
struct Part {
  clang::ASTContext &ast;
  clang::Preprocessor &preprocessor;
  Survey survey;
};

/// The file whose launches are wanted, linked with the other files of its program that are parsed.
class Program {
public:
  /// The first part is that file.
  explicit Program(llvm::ArrayRef<const Part *> parts);
  ~Program();

  const Part &partOf(const clang::Decl &declaration) const;
  /// Null if no part has one, or if several do, as in a database of several programs.
  const clang::FunctionDecl *definitionOf(const clang::FunctionDecl &function);
  /// The canonical declaration that stands for `variable` in all parts. Null if several define it.
  const clang::VarDecl *linked(const clang::VarDecl &variable);
  /// The canonical declaration of `kernel` in the first part; null if it belongs to another.
  const clang::FunctionDecl *ownKernel(const clang::FunctionDecl &kernel);

  llvm::ArrayRef<const Part *> parts;
  /// The functions, of any part, from which a launch of the first part's can be reached.
  llvm::SetVector<const clang::FunctionDecl *> launchers;
  /// The functions that some other function or an initialiser names.
  llvm::DenseSet<const clang::FunctionDecl *> referenced;
  /// Whether a file that is not among the parts, but may be in the program, has this word.
  std::function<bool(llvm::StringRef)> isNamedElsewhere;

private:
  /// What the linker would take for `declaration`. It is its own if no part defines it.
  const clang::NamedDecl *resolve(const clang::NamedDecl &declaration);
  std::string symbolOf(const clang::NamedDecl &declaration);

  llvm::DenseMap<const clang::ASTContext *, std::unique_ptr<clang::ASTNameGenerator>> manglers;
  /// Null for a symbol with several definitions.
  llvm::StringMap<const clang::NamedDecl *> symbols;
  llvm::DenseMap<const clang::NamedDecl *, const clang::NamedDecl *> resolved;
};

} // namespace warplint::host
