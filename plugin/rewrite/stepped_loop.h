#pragma once

#include "plugin/rewrite/counted_loop.h"

namespace warplint {

/// A loop that a lane may enter at any turn and leave on its own: its variables move on by fixed
/// steps, and a test that has ended it would also end it in every later turn. That is a
/// `countedLoop`, but also a `while`, a count downwards, `k < 16 && first + k < n`, or a body that
/// starts with `if (first + k >= n) break;`. Those that are no `countedLoop` have no `bound`.
std::optional<CountedLoop> steppedLoop(const clang::Stmt &statement, FormReader &reader);

} // namespace warplint
