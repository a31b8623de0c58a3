// Comparisons, and the operations that choose by them.

#include "analysis/equivalence/arithmetic.h"

#include <llvm/IR/InstrTypes.h>

#include <cmath>

using llvm::CmpInst;

namespace warplint::equivalence {
namespace {

/// The outcomes of a comparison. LLVM numbers each predicate on floats as the set that it accepts.
constexpr unsigned equal = 1, greater = 2, less = 4, unordered = 8;

struct Relation {
  Relation(unsigned predicate, Format format, unsigned width)
      : accepted(predicate), format(format) {
    if (format != Format::Integer)
      return;
    constexpr unsigned fromEq[] = {equal, less | greater, greater, greater | equal,
                                   less,  less | equal,   greater, greater | equal,
                                   less,  less | equal};
    accepted = fromEq[predicate - CmpInst::ICMP_EQ];
    sign = predicate >= CmpInst::ICMP_SGT ? uint64_t{1} << (width - 1) : 0;
  }

  /// `known` is the format if that is `Integer` or `Float`, which vectors can compare.
  template <Format known = Format::Double> uint64_t outcome(uint64_t a, uint64_t b) const {
    auto order = [](auto x, auto y) -> uint64_t {
      return x == y ? equal : x > y ? greater : x < y ? less : unordered;
    };
    if constexpr (known == Format::Integer)
      return order(a ^ sign, b ^ sign);
    else if constexpr (known == Format::Float)
      return order(std::bit_cast<float>(static_cast<uint32_t>(a)),
                   std::bit_cast<float>(static_cast<uint32_t>(b)));
    else
      return format == Format::Integer ? outcome<Format::Integer>(a, b)
                                       : order(toDouble(a, format), toDouble(b, format));
  }

  /// As `fmaxf` does, it passes over a NaN and takes -0 to be less than 0. Of equal bits it takes
  /// the lower hash, which makes it commutative.
  Value extreme(const Value &a, const Value &b) const {
    uint64_t found = outcome(a.bits, b.bits);
    if (found == unordered)
      return std::isnan(toDouble(a.bits, format)) == ((accepted & unordered) != 0) ? a : b;
    if (a.bits == b.bits)
      return a.hash < b.hash ? a : b;
    if (found == equal)
      found = a.bits == 0 ? greater : less;
    return (found & accepted) != 0 ? a : b;
  }

  /// Those of `lanes` whose outcome is in the set `wanted`.
  LaneMask lanesWith(uint64_t wanted, const uint64_t *a, const uint64_t *b, LaneMask lanes) const {
    if (format == Format::Integer)
      return lanesWhere(lanes, [=, *this](size_t lane) {
        return (outcome<Format::Integer>(a[lane], b[lane]) & wanted) != 0;
      });
    if (format == Format::Float)
      return lanesWhere(lanes, [=, *this](size_t lane) {
        return (outcome<Format::Float>(a[lane], b[lane]) & wanted) != 0;
      });
    LaneMask found = 0;
    forEachLane(lanes, [&](unsigned lane) {
      found |= static_cast<LaneMask>((outcome(a[lane], b[lane]) & wanted) != 0) << lane;
    });
    return found;
  }

  unsigned accepted;
  Format format;
  uint64_t sign = 0;
};

/// The result is `first` in the lanes of `chosen`, and else `second`.
void select(Register result, LaneMask chosen, Register first, Register second, Registers registers,
            LaneMask lanes) {
  for (unsigned word = 0; word < (result.isTraced ? 3 : 1); ++word)
    assign(registers(result, word), lanes,
           [a = registers(first, word).data(), b = registers(second, word).data(),
            chosen = uint64_t{chosen}](size_t lane) {
             return b[lane] ^ ((a[lane] ^ b[lane]) & -(chosen >> lane & 1));
           });
}

Value addFloats(Format format, const Value &old, const Value &operand) {
  return {fromDouble(toDouble(old.bits, format) + toDouble(operand.bits, format), format),
          (old.hash + mix(1, operand.hash)) & maskOf(widthOf(format)),
          reduce(realOf(old, format) + realOf(operand, format), format)};
}

} // namespace

bool computeChoices(const Instruction &at, Registers registers, LaneMask lanes) {
  if (at.op == Op::Select) {
    select(at.result, lanesWithTruth(registers(at.a), lanes), at.b, at.c, registers, lanes);
    return false;
  }
  const uint64_t *a = registers(at.a).data(), *b = registers(at.b).data(),
                 *hashesOfA = registers(at.a, 1).data(), *hashesOfB = registers(at.b, 1).data();
  const Relation relation(at.variant, at.format, at.width);
  const uint64_t truths = relation.lanesWith(relation.accepted, a, b, lanes);
  const bool isTraced = at.a.isTraced || at.b.isTraced;
  if (at.op == Op::Compare)
    assign(registers(at.result), lanes, [=](size_t lane) { return truths >> lane & 1; });
  else
    select(at.result, truths, at.a, at.b, registers, lanes);
  if (at.op == Op::Extreme && (isTraced || at.format != Format::Integer))
    forEachLane(relation.lanesWith(equal | unordered, a, b, lanes), [&](unsigned lane) {
      registers.set(at.result, lane,
                    relation.extreme(registers.get(at.a, lane), registers.get(at.b, lane)));
    });
  return isTraced && lanesWhere(lanes, [=](size_t lane) {
                       return (a[lane] == b[lane]) & (hashesOfA[lane] != hashesOfB[lane]);
                     }) != 0;
}

Value combine(AtomicOp op, Format format, unsigned width, const Value &old, const Value &operand,
              const Value &swapped) {
  auto each = [&](const Value &other, auto operation) -> Value {
    return {operation(old.bits, other.bits) & maskOf(width),
            operation(old.hash, other.hash) & maskOf(width),
            operation(old.fingerprint, other.fingerprint) & maskOf(width)};
  };
  auto extreme = [&](unsigned ofIntegers, unsigned ofFloats) {
    return Relation(format == Format::Integer ? ofIntegers : ofFloats, format, width)
        .extreme(old, operand);
  };
  switch (op) {
  case AtomicOp::Exchange:
    return operand;
  case AtomicOp::Swap:
    return old.bits == operand.bits ? swapped : old;
  case AtomicOp::Add:
    return format == Format::Integer ? each(operand, std::plus<>())
                                     : addFloats(format, old, operand);
  case AtomicOp::And:
    return each(operand, std::bit_and<>());
  case AtomicOp::Or:
    return each(operand, std::bit_or<>());
  case AtomicOp::Xor:
    return each(operand, std::bit_xor<>());
  case AtomicOp::Max:
    return extreme(CmpInst::ICMP_SGT, CmpInst::FCMP_OGT);
  case AtomicOp::Min:
    return extreme(CmpInst::ICMP_SLT, CmpInst::FCMP_OLT);
  case AtomicOp::UnsignedMax:
    return extreme(CmpInst::ICMP_UGT, 0);
  case AtomicOp::UnsignedMin:
    return extreme(CmpInst::ICMP_ULT, 0);
  case AtomicOp::Increment:
    return old.bits >= operand.bits ? Value{} : each(Value::constant(1), std::plus<>());
  case AtomicOp::Decrement:
    return old.bits == 0 || old.bits > operand.bits ? operand
                                                    : each(Value::constant(1), std::minus<>());
  }
  return old;
}

} // namespace warplint::equivalence
