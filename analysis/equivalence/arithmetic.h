#pragma once

// What the instructions that only compute do to the lanes of a warp.

#include "analysis/equivalence/code.h"
#include "analysis/equivalence/lanes.h"

#include <llvm/ADT/StringRef.h>

namespace warplint::equivalence {

/// The registers of one warp.
struct Registers {
  Lanes *slots = nullptr;

  /// `word` is 0 for the bits, 1 for the hashes and 2 for the fingerprints.
  Lanes &operator()(Register which, unsigned word = 0) const {
    return slots[which.index + word * which.isTraced];
  }

  Value get(Register which, unsigned lane) const {
    return {(*this)(which)[lane], (*this)(which, 1)[lane], (*this)(which, 2)[lane]};
  }

  void set(Register which, unsigned lane, const Value &value) const {
    (*this)(which, 2)[lane] = value.fingerprint;
    (*this)(which, 1)[lane] = value.hash;
    (*this)(which)[lane] = value.bits;
  }
};

inline LaneMask lanesWithTruth(const Lanes &truths, LaneMask lanes) {
  return lanesWhere(lanes, [own = truths.data()](size_t lane) { return own[lane] & 1; });
}

inline RoundingMode roundingOf(const Instruction &at) {
  return static_cast<RoundingMode>(at.variant);
}

/// The operations before `Op::Compare`. With `allLanes` it is fastest.
void computeIntegers(const Instruction &at, Registers registers, LaneMask lanes);

/// Whether it has an undefined overflow in which no data takes part.
bool overflows(const Instruction &at, Registers registers, LaneMask lanes);

/// `Compare`, `Extreme` and `Select`. Says whether two different computations had equal bits.
bool computeChoices(const Instruction &at, Registers registers, LaneMask lanes);

/// `Op::FloatAdd` to `Op::FloatFma`.
void computeSums(const Instruction &at, Registers registers, LaneMask lanes);

/// `Op::FloatAdd` to `Op::Opaque`.
void computeFloats(const Instruction &at, const Code &code, Registers registers, LaneMask lanes);

/// What an atomic leaves where `old` was. Sums and extremes get the same hash in any order.
Value combine(AtomicOp op, Format format, unsigned width, const Value &old, const Value &operand,
              const Value &swapped = {});

/// A function of the maths library, in doubles.
struct MathFunction {
  llvm::StringLiteral name;
  double (*compute)(double, double, double);
  bool onlyRounds = false;
};

llvm::ArrayRef<MathFunction> mathFunctions();

} // namespace warplint::equivalence
