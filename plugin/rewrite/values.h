#pragma once

#include "analysis/report/launch.h"
#include "plugin/rewrite/control.h"
#include "plugin/rewrite/value.h"

#include <llvm/ADT/SetVector.h>

namespace warplint {

class LeftOut;

/// What a result depends on, beyond the expression that was asked for.
struct Premises {
  /// Expressions and guards.
  llvm::SetVector<const clang::Stmt *> statements;
  /// The positions of the kernel's parameters whose values came from the launch.
  llvm::SetVector<unsigned> parameters;
};

/// Bounds the integers of one kernel, for every thread and iteration of one launch. Unlike the
/// interpreter, it takes no samples and follows both ways of each branch, so its bounds are proofs.
class Values {
public:
  /// For host code, `launch` is null.
  Values(const clang::ASTContext &ast, const Code &code, const LeftOut &leftOut,
         const Launch *launch, Premises &premises)
      : ast(ast), code(code), leftOut(leftOut), launch(launch), premises(premises) {}

  /// At the place where `integer` stands.
  Value of(const clang::Expr &integer);

  /// The launch's value for a parameter of the kernel, if it has one.
  std::optional<ArgumentField> argument(const clang::ParmVarDecl &parameter);

  const clang::ASTContext &ast;
  const Code &code;

private:
  Value evaluate(const clang::Expr &given);
  Value compute(const clang::Expr &expression);
  Value ofCall(const clang::CallExpr &call);
  Value ofThreadVariable(const clang::MSPropertyRefExpr &member);
  Value ofVariable(const clang::DeclRefExpr &use, const clang::VarDecl &variable);
  Value ofParameter(const clang::ParmVarDecl &parameter);
  Value ofCounter(const Counter &counter, clang::QualType type);
  Value guarded(const clang::Expr &expression, Value value);
  Value any(clang::QualType type) const;

  const LeftOut &leftOut;
  const Launch *launch;
  Premises &premises;
  /// Those that hold at the place asked for, less those whose bound is being evaluated.
  std::vector<Guard> guards;
  unsigned depth = 0;
  unsigned steps = 0;
};

} // namespace warplint
