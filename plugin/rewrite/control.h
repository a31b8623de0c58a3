#pragma once

// What the structure of a function tells of its variables at one place.

#include "plugin/rewrite/code.h"

#include <llvm/ADT/FoldingSet.h>
#include <llvm/IR/InstrTypes.h>

namespace warplint {

/// The variable of a `for` loop that sets it first, and changes it only in its last clause.
struct Counter {
  const clang::ForStmt *loop;
  const clang::Expr *start;
  /// A compound assignment, an increment or a decrement.
  const clang::Expr *step;
};

/// Nothing unless `use` stands in the condition or the body of such a loop.
std::optional<Counter> counterAt(const clang::DeclRefExpr &use, const Code &code);

/// Whether `expression` keeps its value from where it stands to the end of its scope.
bool isStable(const clang::Expr &expression, const Code &code);

/// `subject predicate bound`, with a stable subject.
struct Guard {
  const clang::Expr *comparison;
  const clang::Expr *subject;
  llvm::CmpInst::Predicate predicate;
  const clang::Expr *bound;
  /// The jump that is taken where it does not hold; null if it encloses the place.
  const clang::Stmt *exit = nullptr;
};

/// The comparisons of integers that hold whenever `place` is reached: those of the `if`, `?:`, `&&`
/// and loops around it, and of each `if (...) return;` before it.
std::vector<Guard> guardsAt(const clang::Stmt &place, const Code &code);

/// Equal for expressions that are written alike and name the same things.
llvm::FoldingSetNodeID shapeOf(const clang::Expr &expression, const clang::ASTContext &ast);

} // namespace warplint
