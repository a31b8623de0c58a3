#pragma once

#include "plugin/rewrite/code.h"

namespace warplint {

/// What gave a variable that changes the value which one of its uses finds.
struct LastChange {
  /// `x = 1`, `x += n` or `++x`, as a statement of its own. Null if the variable still has its
  /// first value.
  const clang::Expr *statement = nullptr;
};

/// None unless every way to `use` has the same last change: not so in a loop that changes the
/// variable further on, or behind a branch that does.
std::optional<LastChange> lastChangeBefore(const clang::DeclRefExpr &use, const Code &code);

} // namespace warplint
