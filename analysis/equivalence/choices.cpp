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

  unsigned outcome(uint64_t a, uint64_t b) const {
    if (format == Format::Integer)
      return 1U << (((a ^ sign) > (b ^ sign)) + 2 * ((a ^ sign) < (b ^ sign)));
    double x = toDouble(a, format), y = toDouble(b, format);
    return x == y ? equal : x > y ? greater : x < y ? less : unordered;
  }

  /// As `fmaxf` does, it passes over a NaN and takes -0 to be less than 0. Of equal bits it takes
  /// the lower hash, which makes it commutative.
  Value extreme(const Value &a, const Value &b) const {
    unsigned found = outcome(a.bits, b.bits);
    if (found == unordered)
      return std::isnan(toDouble(a.bits, format)) == ((accepted & unordered) != 0) ? a : b;
    if (a.bits == b.bits)
      return a.hash < b.hash ? a : b;
    if (found == equal)
      found = a.bits == 0 ? greater : less;
    return (found & accepted) != 0 ? a : b;
  }

  unsigned accepted;
  Format format;
  uint64_t sign = 0;
};

Value addFloats(Format format, const Value &old, const Value &operand) {
  return {fromDouble(toDouble(old.bits, format) + toDouble(operand.bits, format), format),
          (old.hash + mix(1, operand.hash)) & maskOf(widthOf(format)),
          reduce(realOf(old, format) + realOf(operand, format), format)};
}

} // namespace

bool computeChoices(const Instruction &at, Registers registers, LaneMask lanes) {
  const Lanes &a = registers(at.a), &b = registers(at.b);
  if (at.op == Op::Select) {
    forEachLane(lanes, [&](unsigned lane) {
      registers.set(at.result, lane, registers.get(a[lane] != 0 ? at.b : at.c, lane));
    });
    return false;
  }
  const Relation relation(at.variant, at.format, at.width);
  Lanes &out = registers(at.result);
  if (at.op == Op::Compare)
    forEachLane(lanes, [&](unsigned lane) {
      out[lane] = (relation.outcome(a[lane], b[lane]) & relation.accepted) != 0;
    });
  else
    forEachLane(lanes, [&](unsigned lane) {
      registers.set(at.result, lane,
                    relation.extreme(registers.get(at.a, lane), registers.get(at.b, lane)));
    });
  bool isTied = false;
  if (at.a.isTraced || at.b.isTraced)
    forEachLane(lanes, [&](unsigned lane) {
      isTied |= a[lane] == b[lane] && registers(at.a, 1)[lane] != registers(at.b, 1)[lane];
    });
  return isTied;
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
