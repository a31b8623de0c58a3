#pragma once

#include "analysis/machine/values.h"

namespace warplint::machine {

/// Removes each `Primitive::Split` whose branch all lanes of a group take alike. The compiler
/// puts no reconvergence behind such a branch, so everything after it would otherwise depend on it.
/// The function's loops must be in simplified and closed form.
void dropUniformSplits(Builder &builder);

} // namespace warplint::machine
