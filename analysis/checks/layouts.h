#pragma once

#include "analysis/checks/trial.h"

namespace warplint::engine {

Rows rowsOf(const Context &context, unsigned number);

struct TriedLayout : Layout {
  /// On all accesses to the array.
  Trial trial;
};

/// What limits the layouts of a shared array.
struct Constraints {
  /// The bytes that must stay together and aligned: the widest access that the source spells out.
  uint64_t unit = 1;
  /// `wmma` reads it, which needs plain rows.
  bool hasFragments = false;
  /// `cp.async` writes it, which takes more sectors once rows are padded.
  bool hasCopies = false;
  /// Some instruction that is not modelled uses it, so no layout is known to be legal.
  bool isFixed = false;
};

Constraints constraintsOn(const Context &context, unsigned number);

/// Whether every element stays in its row, and every access whole and aligned.
bool isLegal(const Layout &layout, const Constraints &constraints);

Trial tryLayout(const Requests &requests, const Layout &layout, const Constraints &constraints);

/// Tries the legal paddings and swizzles on all requests to the array of a shared access. Returns
/// the best padding of rows if it helps, and then the best other layout if that helps more.
std::vector<TriedLayout> bestLayouts(const Context &context, unsigned number, const Rows &rows);

} // namespace warplint::engine
