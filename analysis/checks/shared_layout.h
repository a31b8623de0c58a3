#pragma once

#include <compare>
#include <cstdint>

namespace warplint::engine {

/// How an access sees its shared array.
struct Rows {
  enum class Kind {
    /// There are none to speak of.
    Flat,
    /// They are a dimension of the array's type.
    Declared,
    /// An index is multiplied by their length.
    Computed,
    /// Each is a struct.
    Records,
  };

  Kind kind = Kind::Flat;
  /// In bytes.
  uint64_t element = 0, length = 0;

  auto operator<=>(const Rows &) const = default;
};

/// Another way to lay out a shared array.
struct Layout {
  enum class Kind {
    /// `bytes` more in each row.
    PadRows,
    /// The column, in cells of `bytes`, is xor-ed with `row / rowsPerStep % period`.
    Swizzle,
    /// `bytes` unused after every 128, whatever the array's rows are.
    Skew,
  };

  Kind kind = Kind::PadRows;
  unsigned bytes = 0;
  /// The bytes of a row; 128 for a skew.
  uint64_t row = 0;
  unsigned rowsPerStep = 0, period = 0;
};

} // namespace warplint::engine
