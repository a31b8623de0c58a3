#pragma once

#include "analysis/checks/trial.h"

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

Rows rowsOf(const Context &context, unsigned number);

/// Another way to lay out a shared array.
struct Layout {
  enum class Kind {
    /// `bytes` more in each row.
    PadRows,
    /// The column, in cells of `bytes`, is xor-ed with `row / rowsPerStep % period`.
    Swizzle,
    /// `bytes` unused after every 128.
    Skew,
  };

  Kind kind = Kind::PadRows;
  unsigned bytes = 0;
  unsigned rowsPerStep = 0, period = 0;
  /// On all accesses to the array.
  Trial trial;
};

/// What limits the layouts of a shared array.
struct Constraints {
  /// The bytes that must stay together and aligned: the widest access that the source spells out.
  uint64_t unit = 0;
  /// `wmma` reads it, which needs plain rows.
  bool hasFragments = false;
  /// `cp.async` writes it, which takes more sectors once rows are padded.
  bool hasCopies = false;
  /// Some instruction that is not modelled uses it, so no layout is known to be legal.
  bool isFixed = false;
};

Constraints constraintsOn(const Context &context, unsigned number);

/// Tries the legal paddings and swizzles on all requests to the array of a shared access. Returns
/// the best padding of rows if it helps, and then the best other layout if that helps more.
std::vector<Layout> bestLayouts(const Context &context, unsigned number, const Rows &rows);

} // namespace warplint::engine
