#pragma once

#include "plugin/parse/libraries.h"

#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <optional>
#include <vector>

namespace warplint {

/// What an expression does with the object that one of its operands designates.
enum class Role {
  Read,
  /// The left side of `=`.
  Assign,
  /// `++`, `+=` and their like.
  Update,
  /// Its address or a reference to it goes elsewhere.
  Escape,
};

/// The statements of some definitions, with the links that Clang's tree lacks: from a statement to
/// its parent, and from a declaration to its uses.
class Code {
public:
  /// `isOpen` says that other files may call the functions that have external linkage.
  Code(llvm::ArrayRef<const clang::Decl *> definitions, bool isOpen);

  /// Null for a body, and for a node that instantiations share.
  const clang::Stmt *parentOf(const clang::Stmt &statement) const;
  /// The same, past parentheses.
  const clang::Stmt *userOf(const clang::Stmt &statement) const;
  /// The same, past casts too.
  const clang::Stmt *userPastCasts(const clang::Stmt &statement) const;
  /// The variable whose initialiser is `statement`, if there is one.
  const clang::VarDecl *initialisedBy(const clang::Stmt &statement) const;
  bool encloses(const clang::Stmt *outer, const clang::Stmt &inner) const;
  const clang::FunctionDecl *functionOf(const clang::Stmt &statement) const;

  Role roleOf(const clang::Expr &object) const;
  bool isDiscarded(const clang::Expr &value) const;
  /// Whether a lambda captures it under its own name, so that the body's uses are among `usesOf`.
  bool isPlainCapture(const clang::Expr &object) const;
  llvm::ArrayRef<const clang::DeclRefExpr *> usesOf(const clang::ValueDecl &decl) const;
  /// Whether a local variable or a parameter keeps its first value.
  bool isUnchanged(const clang::VarDecl &variable) const;
  /// What each call passes; nothing unless all calls are here.
  std::optional<std::vector<const clang::Expr *>>
  argumentsFor(const clang::ParmVarDecl &parameter) const;

  /// Whether a name that is declared or used here is spelt at `location`.
  bool spells(clang::SourceLocation location) const { return spelt.contains(location); }
  /// Whether `function`, or another instantiation of its template, is among the definitions.
  bool defines(const clang::FunctionDecl &function) const;
  bool hasGoto(const clang::FunctionDecl *function) const { return jumping.contains(function); }

  std::vector<const clang::Decl *> definitions;
  std::vector<const clang::CallExpr *> calls;

private:
  void add(const clang::Stmt &statement, const clang::Decl &definition);

  bool isOpen;
  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> parents;
  llvm::DenseMap<const clang::Stmt *, const clang::FunctionDecl *> bodies;
  llvm::DenseMap<const clang::Stmt *, const clang::VarDecl *> initialisers;
  llvm::DenseMap<const clang::Decl *, std::vector<const clang::DeclRefExpr *>> uses;
  llvm::DenseSet<clang::SourceLocation> spelt;
  llvm::DenseSet<const clang::Decl *> jumping;
};

/// Empty for an operator, a constructor or null.
llvm::StringRef identifierOf(const clang::NamedDecl *decl);

/// PyTorch's view of a tensor, or of a part of one.
bool isTensorAccessor(clang::QualType type);

/// The variable that `expression` names, past parentheses and implicit casts; or null.
const clang::VarDecl *variableIn(const clang::Expr *expression);

/// The parameter of the callee's definition that takes `argument`; or null.
const clang::ParmVarDecl *parameterFor(const clang::CallExpr &call, const clang::Stmt &argument);

/// For `threadIdx.x` and the other built-in variables, the name before the dot; else null.
const clang::DeclRefExpr *threadVariableOf(const clang::MSPropertyRefExpr &member);
bool isThreadVariable(llvm::StringRef name);

} // namespace warplint
