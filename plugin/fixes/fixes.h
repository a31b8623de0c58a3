#pragma once

#include "plugin/parse/parse.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

/// Turns the repairs of `outcome`'s findings into fixes, as far as they can be proven.
///
///   repair ──► proposal ──────────► trial ─────────────► verdict ──► fix
///              edits that keep      parse and analyse    no new error,
///              the meaning          again, in memory     a lower cost
///
/// `kernels` are the definitions of the report's kernels, in its order.
void proveFixes(const Unit &unit, const Settings &settings,
                llvm::ArrayRef<const clang::FunctionDecl *> kernels, Outcome &outcome);

} // namespace warplint
