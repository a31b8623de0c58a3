#pragma once

// A value is three words of its own width, so that copies, casts and packing lose nothing.
//
//               input    constant   integer operation    float operation
//   bits        seeded   itself     the operation        the operation
//   hash        random   its bits   the same operation   a hash of the operands' hashes
//   fingerprint random   its bits   the same operation   the operation in a prime field
//
// So `(a + b) + c` and `a + (b + c)` have one hash as integers, and as floats one fingerprint but
// two hashes. A comparison sees only bits, and a value that it selects keeps its other words.

#include <cstdint>

namespace warplint::equivalence {

struct Value {
  uint64_t bits = 0, hash = 0, fingerprint = 0;

  static constexpr Value constant(uint64_t bits) { return {bits, bits, bits}; }

  /// No input went into it.
  bool isConstant() const { return hash == bits; }
  /// Nor was it rounded, so that its bits are the real number that it stands for.
  bool isExact() const { return hash == bits && fingerprint == bits; }

  bool operator==(const Value &) const = default;
};

/// SplitMix64's finaliser.
constexpr uint64_t mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

constexpr uint64_t mix(uint64_t first, uint64_t second) {
  return mix((first + 1) * 0x9e3779b97f4a7c15 + (second ^ second >> 32) * 0xd1342543de82ef95);
}

/// `width` is 1 to 64.
constexpr uint64_t maskOf(unsigned width) { return ~uint64_t{0} >> (64 - width); }

constexpr int64_t signedOf(uint64_t bits, unsigned width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

} // namespace warplint::equivalence
