#pragma once

#include "analysis/warp/lanes.h"

namespace warplint::engine {

struct Progression {
  uint64_t first = 0, stride = 1, count = 1;
};

/// Warps by their number in the block, and the x, y and z of their block.
using WarpSet = std::array<Progression, launchSymbols>;

/// The warps and iterations that one run of the interpreter stands for: each symbol takes the
/// values from 0 up to its extent. A run follows the warp at 0, and narrows the box whenever an
/// operation would turn out otherwise in another part of it. What was cut off gets a later run.
class Box {
public:
  /// The extent of a loop's counter before anything narrows it.
  static constexpr uint64_t unbounded = uint64_t{1} << 56;

  struct Symbol {
    uint64_t extent = 1;
    /// The stride at which a division or a mask would be linear, so that the box could stay wide: 3
    /// for `i / 768` with `i` growing by 256.
    uint64_t wantedStride = 1;
    /// How many values of the symbol are left to run. A stride is taken only if it saves runs over
    /// that many.
    uint64_t horizon = 0;
    /// For a loop that is only sampled: nothing but its exit tests narrows it.
    bool sampled = false;
    /// An exit test moved with this symbol.
    bool tested = false;
  };

  std::array<Symbol, maxSymbols> symbols;
  /// The current operation decides whether a loop goes on.
  bool inExitTest = false;

  /// Whether a value with these steps takes more than one value in the box.
  bool moves(const Steps &steps) const;

  /// Roughly how many values it takes.
  double volume(const Steps &steps) const;

  /// Narrows the box until the value does not move.
  void pin(const Steps &steps);

  /// Narrows the box until the value falls by at most `down` and rises by at most `up`.
  void confine(const Steps &steps, Wide down, Wide up);

  /// The steps of the value's remainder by `modulus`, each as near to zero as can be. Asks for
  /// strides that would bring them nearer. With `mustVanish`, only a step of zero is of any use.
  Steps residues(const Steps &steps, Wide modulus, bool mustVanish = false);

private:
  bool isFree(unsigned symbol) const;
  void confineRise(const Steps &steps, int sign, Wide room);
};

} // namespace warplint::engine
