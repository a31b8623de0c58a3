#pragma once

#include "analysis/machine/parameters.h"

namespace warplint::machine {

/// Replaces every `Builder::pair` by the 64-bit arithmetic that its halves were computed for.
///
/// `p + 4 * i` reaches us as `low = p.low + 4 * i`, `high = p.high + (i >> 30) + carry`. The sum is
/// right as it stands, but hides from the interpreter that it is a pointer plus an offset, and so
/// which unknowns matter. Whatever is not recognised stays `low + (high << 32)`, which is as right.
void joinPairs(Builder &builder, Parameters &parameters);

} // namespace warplint::machine
