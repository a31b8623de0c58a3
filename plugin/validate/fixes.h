#pragma once

#include "plugin/parse/parse.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

/// Turns the repairs of `outcome`'s findings into fixes, as far as they can be proven.
///
///   repair ──► proposal ──────────► trial ─────────────► verdict ──► fix
///              edits, and a proof   parse and analyse    no new error,
///              or why it fails      again, in memory     a lower cost
///
/// A repair that fails on the way leaves a note in `Finding::refusals`.
/// `kernels` are the definitions of the report's kernels, in its order.
void proveFixes(const Unit &unit, const Settings &settings,
                llvm::ArrayRef<const clang::FunctionDecl *> kernels, Outcome &outcome);

} // namespace warplint
