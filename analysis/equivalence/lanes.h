#pragma once

// Loops over the lanes of a warp. Those that compute a word for each lane use vector instructions,
// and so also compute the lanes that are left out: their work must be harmless for any operands.

#include <array>
#include <bit>
#include <cstdint>

namespace warplint::equivalence {

using Lanes = std::array<uint64_t, 32>;
using LaneMask = uint32_t;
inline constexpr LaneMask allLanes = ~LaneMask{0};

template <class Visit> void forEachLane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

namespace vectors {

/// A loop over one or two lanes is faster than vectors.
constexpr bool areFew(LaneMask lanes) {
  lanes &= lanes - 1;
  return (lanes & (lanes - 1)) == 0;
}

template <class Compute>
[[gnu::always_inline]] inline void assign(uint64_t *__restrict out, uint64_t lanes,
                                          const Compute &compute) {
  if (lanes == allLanes)
    for (uint64_t lane = 0; lane < 32; ++lane)
      out[lane] = compute(lane);
  else
    for (uint64_t lane = 0; lane < 32; ++lane)
      out[lane] ^= (out[lane] ^ compute(lane)) & -(lanes >> lane & 1);
}

template <class Test> [[gnu::always_inline]] inline LaneMask lanesWhere(const Test &test) {
  uint64_t found = 0;
  for (uint64_t lane = 0; lane < 32; ++lane)
    found |= static_cast<uint64_t>(test(lane)) << lane;
  return found;
}

// The same loops are compiled again for the wider vectors that most x86 processors have.
#ifdef __x86_64__
#define WARPLINT_WIDE [[gnu::target("avx2,fma"), gnu::flatten]]
inline const bool areWide =
    (__builtin_cpu_init(), __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"));
#else
#define WARPLINT_WIDE
inline constexpr bool areWide = false;
#endif

template <class Compute>
WARPLINT_WIDE void assignWide(uint64_t *__restrict out, uint64_t lanes, const Compute &compute) {
  assign(out, lanes, compute);
}

template <class Test> WARPLINT_WIDE LaneMask lanesWhereWide(const Test &test) {
  return lanesWhere(test);
}

#undef WARPLINT_WIDE

} // namespace vectors

/// Sets each of `lanes` to `compute(lane)`, which must not read `out`.
template <class Compute> void assign(Lanes &out, LaneMask lanes, const Compute &compute) {
  if (vectors::areFew(lanes))
    forEachLane(lanes, [&](unsigned lane) { out[lane] = compute(lane); });
  else if (vectors::areWide)
    vectors::assignWide(out.data(), lanes, compute);
  else
    vectors::assign(out.data(), lanes, compute);
}

/// Those of `lanes` for which `test(lane)` holds.
template <class Test> LaneMask lanesWhere(LaneMask lanes, const Test &test) {
  if (!vectors::areFew(lanes))
    return lanes & (vectors::areWide ? vectors::lanesWhereWide(test) : vectors::lanesWhere(test));
  LaneMask found = 0;
  forEachLane(lanes, [&](unsigned lane) { found |= static_cast<LaneMask>(test(lane)) << lane; });
  return found;
}

} // namespace warplint::equivalence
