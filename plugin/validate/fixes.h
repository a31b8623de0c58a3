#pragma once

#include "plugin/parse/parse.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

/// Turns the remedies of `outcome`'s findings into fixes. It knows nothing of a rewrite's
/// reasoning.
///
///   rewrites ─► candidates ─┬► builds: the user's compiler ─┐
///               what each   └► trial: a parse of each ──────┴► contest ─► fix
///               edit touches                                   priced, then run
///
/// A candidate that fails on the way leaves a note in `Finding::refusals`. The fixes have been
/// checked in this translation unit and those that launch its kernels: see `checkedIn`,
/// `launchedFrom`, and `distrustOtherFiles`.
/// `kernels` are the definitions of the report's kernels, in its order.
void proveFixes(const Unit &unit, const Settings &settings,
                llvm::ArrayRef<const clang::FunctionDecl *> kernels, Outcome &outcome);

} // namespace warplint
