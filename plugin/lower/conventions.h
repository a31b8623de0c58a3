#pragma once

// What libraries decide in host code that is not followed: how their views are laid out, and along
// which axes they spread threads.

#include "analysis/kernel/hints.h"
#include "analysis/report/launch.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

/// For the views, functors and lambdas among a kernel's parameters.
engine::Hints hintsFor(const clang::FunctionDecl &kernel);

/// The extents that a library gives the blocks of its `kernel`, as far as they decide which indices
/// neighbouring lanes get. All unknown if they lie along x, as is assumed anyway.
Extents usualBlockOf(const clang::FunctionDecl &kernel);

} // namespace warplint
