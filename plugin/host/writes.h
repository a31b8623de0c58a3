#pragma once

#include "plugin/host/survey.h"

#include <llvm/ADT/StringSet.h>

namespace clang {
class Stmt;
class ValueDecl;
} // namespace clang

namespace warplint::host {

/// Finds the variables that host code may write. It is shown each statement before its children.
class WriteFinder {
public:
  explicit WriteFinder(llvm::ArrayRef<CompileError> errors) : errors(errors) {}

  /// Starts on a body or an initialiser. `function` is null outside functions.
  void enter(const clang::FunctionDecl *function);
  void visit(const clang::Stmt &statement);
  void addTo(Survey &survey) const;

private:
  void visitName(const clang::ValueDecl &name, bool isRead);

  llvm::ArrayRef<CompileError> errors;
  llvm::DenseSet<const clang::VarDecl *> written;
  llvm::DenseSet<const clang::VarDecl *> writtenUnseen;
  /// The variables that are passed on by a pointer or reference to const. They count as written if
  /// any cast in the program drops a `const`.
  llvm::DenseSet<const clang::VarDecl *> lentAsConst;
  bool castsConstAway = false;

  // Of the code that was last entered:
  bool isInFunction = false;
  llvm::StringSet<> wordsAtErrors;
  /// Names still to be visited, which the cast around them only reads.
  llvm::SmallDenseSet<const clang::Stmt *, 32> reads;
  /// Arguments of calls that run code which we cannot see.
  llvm::SmallDenseSet<const clang::Stmt *, 32> givenAway;
};

} // namespace warplint::host
