#pragma once

// Floats with more digits than their format has. Fingerprints cannot show that exp(a) * exp(b) is
// exp(a + b), or that x / 3 is x * (1.0f / 3). Then both kernels run again with these numbers, and
// what is left of a difference is not due to rounding.
//
// The bits are the nearest float. `fingerprint ^ bits` is the rest, as a signed fraction of the
// last place, and so copies and packing keep it. A float then has a double's 53 bits, a half 27,
// and a bfloat16 24.

#include "analysis/equivalence/arithmetic.h"

namespace warplint::equivalence {

double preciseNumber(const Value &value, Format format);
Value preciseValue(double number, Format format);

/// Takes the place of `computeFloats`.
void computePrecisely(const Instruction &at, const Code &code, Registers registers, LaneMask lanes);

} // namespace warplint::equivalence
