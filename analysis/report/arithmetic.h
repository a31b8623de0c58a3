#pragma once

// The scalar arithmetic of host code.

#include <cstdint>
#include <optional>

namespace warplint::symbolic {

/// How the bits of a scalar are read. Pointers are unsigned integers.
struct Format {
  enum class Kind : uint8_t { Unsigned, Signed, Float };

  Kind kind = Kind::Unsigned;
  uint8_t bits = 64;

  bool operator==(const Format &) const = default;
};

enum class Opcode : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Equal,
  Less,
  Power,
  Minimum,
  Maximum,
  // The rest have one operand.
  Convert,
  Ceil,
  Floor,
  Round,
  Sqrt,
  Log,
  Log2,
  Log10,
  LeadingZeros,
};

/// The bits of the result, or nothing where C++ leaves it undefined.
std::optional<uint64_t> compute(Opcode opcode, Format format, uint64_t left, uint64_t right);
std::optional<uint64_t> convertBits(uint64_t bits, Format from, Format to);

} // namespace warplint::symbolic
