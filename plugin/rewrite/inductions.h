#pragma once

#include "plugin/rewrite/effects.h"

namespace warplint {

/// A variable beside a loop's counter that each turn moves on by the same amount, as `p` in `*p++`.
struct Induction {
  const clang::VarDecl *variable = nullptr;
  /// The one expression that changes it.
  const clang::Expr *change = nullptr;
  /// What that adds or takes away; null for 1.
  const clang::Expr *amount = nullptr;
  /// The value that the head of a `for` gives it; or null.
  const clang::Expr *start = nullptr;
  bool decreases = false;
  /// From turn to turn. For a pointer, in bytes.
  Form step;
};

/// Those of the loop `statement`, whose turns have `effects`.
std::vector<Induction> inductionsOf(const clang::Stmt &statement, const Effects &effects,
                                    FormReader &reader);

} // namespace warplint
