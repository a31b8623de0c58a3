#include "analysis/warp/doubt.h"

#include "analysis/kernel/addresses.h"

#include <algorithm>
#include <utility>

namespace warplint::engine {
namespace {

bool isCertain(const Doubt &doubt) { return doubt.sources == 0 && doubt.baseBits == 64; }

/// The bits that are set in some lane, somewhere in the box. Only the lowest of them is reliable
/// for a value that moves.
uint64_t usedBits(const Lanes &value, LaneMask active) {
  uint64_t used = 0;
  for (; active != 0; active &= active - 1)
    used |= value.first(active);
  for (int64_t step : value.step)
    used |= step;
  return used;
}

unsigned sureZeros(const Lanes &value, LaneMask active) {
  return std::min<unsigned>(std::countr_zero(usedBits(value, active)),
                            asNumber(value.doubt).sureBits);
}

/// (a + da) * (b + db) differs from a * b by a * db + b * da + da * db.
Doubt productDoubt(const Operands &in) {
  Doubt a = asNumber(in.a.doubt), b = asNumber(in.b.doubt), doubt = a | b;
  doubt.sureBits = std::min(
      {64U, a.sureBits + sureZeros(in.b, in.active), b.sureBits + sureZeros(in.a, in.active)});
  if (a.shape != 0 || !in.a.isSameIn(in.active))
    doubt.shape |= b.sources;
  if (b.shape != 0 || !in.b.isSameIn(in.active))
    doubt.shape |= a.sources;
  return doubt;
}

/// `value & mask` for a certain mask: `p & 15` needs only four sure bits, and `n & ~31` has five.
Doubt maskedDoubt(const Operands &in, const Lanes &value, const Lanes &mask) {
  Doubt doubt = scrambled(in);
  unsigned sure = asNumber(value.doubt).sureBits;
  uint64_t used = usedBits(mask, in.active);
  if (!in.box.moves(mask.step) && sure < 64 && used >> sure == 0)
    return {};
  doubt.sureBits = std::max<unsigned>(sure, std::countr_zero(used));
  return doubt;
}

/// Whether the sure bits alone decide `a % b`, as they do in `address % 16`.
bool isSureRemainder(const Operands &in) {
  auto divisor = static_cast<uint64_t>(in.b.first(in.active));
  // The sign of an unknown number is not sure, but an address has none.
  bool isUnsigned = in.operation.opcode == Opcode::URem ||
                    (in.operation.opcode == Opcode::SRem && in.a.doubt.baseBits < 64);
  return isUnsigned && isCertain(in.b.doubt) && in.a.doubt.opaque == 0 &&
         in.b.isSameIn(in.active) && !in.box.moves(in.b.step) && std::has_single_bit(divisor) &&
         std::countr_zero(divisor) <= asNumber(in.a.doubt).sureBits;
}

/// Lanes in which a certain operand alone decides a logical `and` or `or`.
LaneMask decided(const Lanes &value, Opcode opcode) {
  return (opcode == Opcode::And ? ~value.truth() : value.truth()) & ~value.doubt.opaque;
}

Doubt logicalDoubt(const Operands &in) {
  Doubt doubt = scrambled(in);
  LaneMask byA = decided(in.a, in.operation.opcode), byB = decided(in.b, in.operation.opcode);
  if ((isCertain(in.a.doubt) && (in.active & ~byA) == 0) ||
      (isCertain(in.b.doubt) && (in.active & ~byB) == 0))
    return {};
  doubt.opaque &= ~(byA | byB);
  return doubt;
}

} // namespace

Doubt asNumber(Doubt doubt) {
  if (doubt.baseBits < 64) {
    doubt.sources |= doubt.baseBits == 0 ? source::pointer : source::placement;
    doubt.sureBits = std::min(doubt.sureBits, std::exchange(doubt.baseBits, uint8_t{64}));
  }
  return doubt;
}

Doubt scrambled(const Operands &in) {
  Doubt doubt = asNumber(in.a.doubt) | asNumber(in.b.doubt) | asNumber(in.c.doubt);
  if (doubt.sources == 0)
    return doubt;
  doubt.sureBits = 0;
  if (doubt.shape != 0 || !in.a.isSameIn(in.active) || !in.b.isSameIn(in.active) ||
      !in.c.isSameIn(in.active))
    doubt.shape = doubt.sources;
  return doubt;
}

Doubt differenceDoubt(const Operands &in) {
  Doubt doubt = in.a.doubt | in.b.doubt;
  if (in.b.doubt.baseBits == 64)
    return doubt;
  if (in.a.doubt.baseBits == 64 ||
      !addresses::inOneObject(in.a.first(in.active), in.b.first(in.active)))
    return asNumber(in.a.doubt) | asNumber(in.b.doubt);
  doubt.baseBits = 64;
  return doubt;
}

Doubt arithmeticDoubt(const Operands &in) {
  const Doubt &a = in.a.doubt, &b = in.b.doubt;
  if ((isCertain(a) && isCertain(b)) || isSureRemainder(in))
    return {};
  Opcode opcode = in.operation.opcode;
  if (in.operation.bits == 1 && (opcode == Opcode::And || opcode == Opcode::Or))
    return logicalDoubt(in);
  if (opcode == Opcode::Add)
    return a | b;
  if (opcode == Opcode::Sub)
    return differenceDoubt(in);
  if (opcode == Opcode::Mul)
    return productDoubt(in);
  if (opcode == Opcode::And && (isCertain(a) || isCertain(b)) && (a.opaque | b.opaque) == 0)
    return isCertain(b) ? maskedDoubt(in, in.a, in.b) : maskedDoubt(in, in.b, in.a);

  Doubt doubt = scrambled(in);
  if (opcode == Opcode::And || opcode == Opcode::Or || opcode == Opcode::Xor)
    doubt.sureBits = std::min(asNumber(a).sureBits, asNumber(b).sureBits);
  return doubt;
}

void addChoice(Lanes &value, const Doubt &choice) {
  if (choice.sources == 0)
    return;
  value.doubt = value.doubt | choice;
  value.doubt.sureBits = 0;
  if (!value.uniform)
    value.doubt.shape |= choice.sources;
}

} // namespace warplint::engine
