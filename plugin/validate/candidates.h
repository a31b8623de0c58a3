#pragma once

#include "plugin/validate/candidate.h"

#include <deque>

namespace warplint {

/// The rewrites of the report's findings, each once, the most promising first. A kernel with
/// several cures that stand apart also gets one that makes them all, as each alone may gain
/// nothing. `kernels` are the definitions of the report's kernels, in its order.
std::deque<Candidate> findCandidates(const Unit &unit, Launchers launchers,
                                     const Settings &settings,
                                     llvm::ArrayRef<const clang::FunctionDecl *> kernels,
                                     const Report &report);

} // namespace warplint
