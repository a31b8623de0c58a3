#pragma once

#include "plugin/rewrite/inductions.h"

namespace warplint {

/// `for (counter = start; counter < bound; counter += step)`, whose body changes none of the four.
struct CountedLoop {
  /// The loop, and its body.
  const clang::Stmt *statement = nullptr, *turn = nullptr;
  const clang::VarDecl *counter = nullptr;
  const clang::Expr *start = nullptr, *bound = nullptr;
  /// Null for `++counter`.
  const clang::Expr *step = nullptr;
  /// The part of the loop's head that steps the counter.
  const clang::Expr *increment = nullptr;
  /// The comparison is `<=`.
  bool isInclusive = false;
  /// The counter's atom.
  const Atom *atom = nullptr;
  /// From the start to one past the last value that the comparison allows.
  Form length;
  /// With what the head steps beside the counter.
  Effects body;
  std::vector<Induction> inductions;
  /// Only a `steppedLoop` has these three. An exit is a jump that acts as part of the condition.
  bool countsDown = false;
  std::vector<const clang::Stmt *> exits;
  /// If the condition is `a != b`, which longer steps would pass, what may stand for that operator.
  std::optional<clang::BinaryOperatorKind> order;

  /// Only of a loop with a `bound`.
  const clang::ForStmt &head() const { return *clang::cast<clang::ForStmt>(statement); }

  Form stride(FormReader &reader) const { return step ? reader.of(*step) : Form(1); }
  /// By how much `form` grows from turn to turn; none if that is not linear.
  std::optional<Form> growthOf(const Form &form, FormReader &reader) const;
  /// Whether it is `for (k = 0; k < bound; ++k)`.
  bool isPlain(FormReader &reader) const {
    return bound && !step && !isInclusive && reader.of(*start) == Form(0);
  }
};

/// Null if it is no such loop. The result lives as long as `reader`.
const CountedLoop *countedLoop(const clang::Stmt *statement, FormReader &reader);

/// The loop that alone changes `counter`; of several, the first, if all start and step alike.
const CountedLoop *loopOf(const clang::VarDecl &counter, FormReader &reader);

/// `statement` without its `#pragma`, and without braces around a single statement.
const clang::Stmt *unwrapped(const clang::Stmt *statement);

/// The statements of a block, or else `statement` alone.
llvm::SmallVector<const clang::Stmt *> statementsOf(const clang::Stmt *statement);

bool isLoop(const clang::Stmt &statement);

/// The loops around `statement` in its function, innermost first.
std::vector<const clang::Stmt *> loopsAround(const clang::Stmt &statement, const Code &code);

/// The statement that `expression` is part of.
const clang::Stmt &statementOf(const clang::Stmt &expression, const Code &code);

/// The right side of `variable = variable + amount`, or of such a difference. Else null.
const clang::BinaryOperator *sumAssignedBy(const clang::Expr *change,
                                           const clang::VarDecl &variable);

/// Whether `part` runs whenever `scope` runs to its end, if each loop between has a turn.
bool isUnconditional(const clang::Stmt &part, const clang::Stmt &scope, const Code &code);

/// Whether no use of `variable` outside `scope` can see a value that `scope` gave it.
bool isDeadOutside(const clang::VarDecl &variable, const clang::Stmt &scope, const Code &code);

/// Whether `use` follows an assignment to its variable that is sure to run first, within `scope`.
bool followsAssignment(const clang::DeclRefExpr &use, const clang::Stmt *scope, const Code &code);

} // namespace warplint
