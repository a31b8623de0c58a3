#pragma once

#include "analysis/machine/parameters.h"

namespace warplint::machine {

/// Brings freshly lifted IR into the form that `Kernel` describes, with the arithmetic of the
/// source recovered. Only what sites and branches depend on is kept.
/// Returns whether the control flow was reducible.
bool simplify(Builder &builder, Parameters &parameters);

} // namespace warplint::machine
