#pragma once

#include "analysis/hardware/request.h"

#include <llvm/Support/MathExtras.h>

#include <array>
#include <bit>
#include <cassert>
#include <cstdint>

namespace warplint::engine {

__extension__ using Wide = __int128;

/// One run of the interpreter stands for many warps and iterations. What tells them apart are the
/// symbols: the warp's number in its block, the block's x, y and z, and a counter for each loop
/// that is being counted in bulk, outermost first.
inline constexpr unsigned launchSymbols = 4;
inline constexpr unsigned maxSymbols = 10;

/// By how much a value grows when each symbol grows by one.
using Steps = std::array<int64_t, maxSymbols>;

/// A set of things that are not known, one bit each.
using Sources = uint64_t;

namespace source {
/// A value read from memory.
inline constexpr Sources data = 1 << 0;
inline constexpr Sources unmodelled = 1 << 1;
/// Floating-point arithmetic that a compiler may round in more than one way.
inline constexpr Sources rounding = 1 << 2;
/// A pointer of unknown origin.
inline constexpr Sources pointer = 1 << 3;
/// Where allocations lie, beyond their alignment.
inline constexpr Sources placement = 1 << 4;
/// A division by zero.
inline constexpr Sources undefined = 1 << 5;
/// Whether lanes that have parted meet again.
inline constexpr Sources reconvergence = 1 << 6;
/// The bits from here on stand for unknown arguments.
inline constexpr unsigned firstArgument = 7;
inline constexpr Sources arguments = ~Sources{0} << firstArgument;
} // namespace source

/// How a value depends on what is not known. For an unknown r, `r * 256 + threadIdx.x` has r among
/// its sources, no shape and 8 sure bits; `threadIdx.x * r` has r in its shape and none.
struct Doubt {
  Sources sources = 0;
  /// The sources that the differences between lanes depend on.
  Sources shape = 0;
  /// Lanes that hold no value at all, such as those of a gather. The others hold the value that
  /// they have when the unknowns take their assumed values.
  LaneMask opaque = 0;
  /// Low bits that are the same whatever the sources are.
  uint8_t sureBits = 64;
  /// For an address: the low bits of its allocation's start that are known to be zero. The start
  /// itself is made up. 64 for a number, or a real address.
  uint8_t baseBits = 64;

  bool operator==(const Doubt &) const = default;
};

inline Doubt operator|(const Doubt &a, const Doubt &b) {
  return {a.sources | b.sources, a.shape | b.shape, a.opaque | b.opaque,
          std::min(a.sureBits, b.sureBits), std::min(a.baseBits, b.baseBits)};
}

/// A value in each of the 32 lanes: `lane[n] + step[0] * symbol 0 + step[1] * symbol 1 + ...`,
/// modulo 2 to the power of its width, with every symbol counted from the start of the box.
/// Numbers are stored sign-extended, and floats as their bits.
struct Lanes {
  std::array<int64_t, warpSize> lane{};
  Steps step{};
  Doubt doubt;
  /// All lanes are known to be equal. They may also be equal without it.
  bool uniform = true;

  void fill(int64_t value) {
    lane.fill(value);
    uniform = true;
  }
  int64_t first(LaneMask mask) const {
    assert(mask != 0);
    return lane[std::countr_zero(mask)];
  }
  bool isSameIn(LaneMask mask) const {
    for (LaneMask rest = uniform ? 0 : mask; rest != 0; rest &= rest - 1)
      if (first(rest) != first(mask))
        return false;
    return true;
  }
  LaneMask lanesLike(int64_t value) const {
    LaneMask mask = 0;
    for (unsigned n = 0; n < warpSize; ++n)
      mask |= static_cast<LaneMask>(lane[n] == value) << n;
    return mask;
  }
  /// The lanes that are not zero.
  LaneMask truth() const { return uniform ? -static_cast<LaneMask>(lane[0] != 0) : ~lanesLike(0); }
};

inline constexpr LaneMask allLanes = ~LaneMask{0};

inline Lanes constantLanes(int64_t value) {
  Lanes lanes;
  lanes.fill(value);
  return lanes;
}

inline Lanes opaqueLanes(Sources sources) {
  return {.doubt = {sources, sources, allLanes, 0}, .uniform = false};
}

/// The stored form of the low `bits` of `value`.
inline int64_t wrap(uint64_t value, unsigned bits) {
  assert(bits >= 1 && bits <= 64);
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

/// The stored form of a float of 32 or 64 bits.
template <class Number> int64_t floatBits(Number value, unsigned bits) {
  return bits == 32 ? std::bit_cast<int32_t>(static_cast<float>(value))
                    : std::bit_cast<int64_t>(static_cast<double>(value));
}

inline uint64_t unsignedValue(int64_t value, unsigned bits) {
  return static_cast<uint64_t>(value) << (64 - bits) >> (64 - bits);
}

/// Calls `visit` with each set of the `active` lanes that agree in `value`.
template <class F> void forEachAlike(const Lanes &value, LaneMask active, F visit) {
  while (active != 0) {
    LaneMask alike = value.uniform ? active : active & value.lanesLike(value.first(active));
    visit(alike);
    active &= ~alike;
  }
}

/// Sets each lane of `out` to `f` of the same lanes of `a` and `b`.
template <class F> void mapLanes(Lanes &out, const Lanes &a, const Lanes &b, F f) {
  if (a.uniform && b.uniform)
    return out.fill(f(a.lane[0], b.lane[0]));
  for (unsigned n = 0; n < warpSize; ++n)
    out.lane[n] = f(a.lane[n], b.lane[n]);
  out.uniform = false;
}

} // namespace warplint::engine
