// The groups of lanes that run together; see `Primitive`. The interpreter runs all lanes that come
// to a block at once, and tells their groups apart by these labels.

#include "analysis/warp/doubt.h"

namespace warplint::engine {
namespace {

/// Whether unknowns may make the active lanes differ in `value`.
bool mayDiffer(const Lanes &value, LaneMask active) {
  Doubt doubt = asNumber(value.doubt);
  return doubt.shape != 0 || (doubt.sources != 0 && !value.isSameIn(active));
}

void setLanes(Lanes &out, LaneMask lanes, LaneMask value) {
  for (; lanes != 0; lanes &= lanes - 1)
    out.lane[std::countr_zero(lanes)] = wrap(value, warpSize);
}

/// Calls `visit(group, part)` for each part of a group whose lanes agree in `in.b`.
template <class F> void forEachPart(const Operands &in, F visit) {
  forEachAlike(in.a, in.active, [&](LaneMask group) {
    forEachAlike(in.b, group, [&](LaneMask part) { visit(group, part); });
  });
}

void addDoubtOfWays(Lanes &out, const Operands &in) {
  if (!mayDiffer(in.b, in.active))
    return;
  Doubt ways = asNumber(in.b.doubt);
  out.doubt = out.doubt |
              Doubt{ways.sources, ways.sources, (ways.opaque & in.active) != 0 ? allLanes : 0, 0};
}

uint32_t combine(Reduction reduction, uint32_t a, uint32_t b) {
  switch (reduction) {
  case Reduction::Sum:
    return a + b;
  case Reduction::And:
    return a & b;
  case Reduction::Or:
    return a | b;
  case Reduction::Xor:
    return a ^ b;
  case Reduction::SignedMin:
    return std::min<int32_t>(a, b);
  case Reduction::SignedMax:
    return std::max<int32_t>(a, b);
  case Reduction::UnsignedMin:
    return std::min(a, b);
  case Reduction::UnsignedMax:
    break;
  }
  return std::max(a, b);
}

} // namespace

void split(Lanes &out, const Operands &in) {
  out = in.a;
  addDoubtOfWays(out, in);
  if ((out.doubt.opaque & in.active) == 0)
    forEachPart(in, [&](LaneMask group, LaneMask part) {
      if (part != group) {
        setLanes(out, part, part);
        out.uniform = false;
      }
    });
}

void join(Lanes &out, const Operands &in, bool staysApart) {
  out = in.b;
  if (((in.c.truth() | in.c.doubt.opaque) & in.active) == 0 && in.c.doubt.sources == 0)
    return;
  bool regroups = in.a.doubt.sources != 0;
  forEachAlike(in.a, in.active, [&](LaneMask group) {
    regroups |= !in.b.isSameIn(group) || (in.b.lanesLike(in.b.first(group)) & in.active) != group;
  });
  if (regroups && staysApart)
    out = in.a;
  if (regroups)
    out.doubt.sources |= source::reconvergence;
}

void ballot(Lanes &out, const Operands &in) {
  LaneMask votes = (in.b.truth() | in.b.doubt.opaque) & in.active;
  out = constantLanes(wrap(votes, warpSize));
  if (!in.a.isSameIn(in.active)) {
    out.uniform = false;
    forEachAlike(in.a, in.active, [&](LaneMask group) { setLanes(out, group, votes & group); });
  }
  // Lanes that data may have parted are assumed to be together, as they are run.
  if (Sources sources = in.a.doubt.sources | in.b.doubt.sources; sources != 0)
    out.doubt = {.sources = sources, .shape = in.a.doubt.shape, .sureBits = 0};
}

void match(Lanes &out, const Operands &in) {
  out = {.doubt = in.a.doubt, .uniform = false};
  addDoubtOfWays(out, in);
  forEachPart(in, [&](LaneMask, LaneMask part) { setLanes(out, part, part); });
}

void reduce(Lanes &out, const Operands &in) {
  auto reduction = static_cast<Reduction>(in.c.first(in.active));
  out = {.uniform = in.a.isSameIn(in.active)};
  // Whatever the values are, all lanes of a group get one result.
  if (Sources sources = in.a.doubt.sources | asNumber(in.b.doubt).sources; sources != 0)
    out.doubt = {.sources = sources,
                 .shape = out.uniform ? in.a.doubt.shape : sources,
                 .opaque = in.a.doubt.opaque,
                 .sureBits = 0};
  if ((in.active & ~in.b.doubt.opaque) != 0)
    in.box.pin(in.b.step);
  forEachAlike(in.a, in.active, [&](LaneMask group) {
    auto result = static_cast<uint32_t>(in.b.first(group));
    for (LaneMask rest = group & (group - 1); rest != 0; rest &= rest - 1)
      result = combine(reduction, result, in.b.first(rest));
    setLanes(out, out.uniform ? allLanes : group, result);
  });
}

} // namespace warplint::engine
