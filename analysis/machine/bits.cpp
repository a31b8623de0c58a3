#include "analysis/machine/meanings.h"
#include "analysis/machine/truth_table.h"

using namespace llvm;

namespace warplint::machine {
namespace {

using Kind = Operand::Kind;

uint64_t nextLiteral(Step &step) {
  if (!step.nextIs(Kind::Integer))
    step.reject();
  return step.next().value;
}

Value *atMost(Builder &b, Value *count, unsigned most) {
  if (auto *fixed = dyn_cast<ConstantInt>(count))
    return b.number(fixed->getLimitedValue(most));
  return b.CreateBinaryIntrinsic(Intrinsic::umin, count, b.number(most));
}

/// `count` ones, for up to 32.
Value *lowOnes(Builder &b, Value *count) {
  return b.low(b.CreateSub(b.CreateShl(b.number(1, 64), b.widen(count, false)), b.number(1, 64)));
}

/// A shift count wraps with .W, and else stops at `bits`.
Value *nextCount(Step &step, unsigned bits) {
  Value *count = step.integer();
  return step.has("W") ? step.builder.CreateAnd(count, bits - 1)
                       : atMost(step.builder, count, bits);
}

/// MOV, and R2UR, which the compiler uses only for a value that all lanes share. Where it is not
/// sure of that, a predicate tells the lanes that are left for another trip; see `straighten`.
void liftMove(Step &step) {
  step.has("BROADCAST");
  if (step.nextIs(Kind::Predicate) && step.thread.node->isSerial) {
    step.has("OR");
    step.write(step.next(), step.builder.getFalse());
  }
  const Operand &result = step.next();
  step.write(result, step.integer(step.has("64") ? 64 : 32));
}

/// SEL and FSEL.
void liftSelect(Step &step) {
  unsigned bits = step.has("64") ? 64 : 32;
  bool isFloat = step.instruction.name.ends_with("FSEL");
  const Operand &result = step.next();
  Value *x = isFloat ? step.real(bits) : step.integer(bits),
        *y = isFloat ? step.real(bits) : step.integer(bits);
  step.write(result, step.builder.choose(step.predicate(), x, y));
}

/// Its predicate tells whether the result has any bit set.
void liftLogic(Step &step) {
  Builder &b = step.builder;
  step.has("LUT");
  const Operand &test = step.nextPredicate(), &result = step.next();
  std::array inputs{step.integer(), step.integer(), step.integer()};
  Value *value = applyTruthTable(b, nextLiteral(step), inputs), *other = step.predicate();
  step.write(result, value);
  bool isAnd = step.has("PAND");
  if (test.variable != variables::truth)
    step.write(test, isAnd ? b.CreateAnd(b.CreateIsNotNull(value), other)
                           : b.CreateOr(b.CreateIsNotNull(value), other));
}

void liftPredicateLogic(Step &step) {
  step.has("LUT");
  const Operand &first = step.next(), &second = step.next();
  std::array inputs{step.predicate(), step.predicate(), step.predicate()};
  for (const Operand *result : {&first, &second})
    if (uint64_t table = nextLiteral(step); result->variable != variables::truth)
      step.write(*result, applyTruthTable(step.builder, table, inputs));
}

/// `SHF a, n, c` shifts `c:a`, and keeps the lower word, or with .HI the upper.
void liftFunnelShift(Step &step) {
  Builder &b = step.builder;
  bool isLeft = step.which({"L", "R"}) == 0, isHigh = step.has("HI");
  unsigned type = step.which({"U32", "S32", "U64", "S64"}).value_or(0);
  bool isSigned = type % 2 == 1;
  const Operand &result = step.next();
  Value *lower = step.integer(), *count = nextCount(step, type < 2 ? 32 : 64),
        *upper = step.integer();
  // Only one word reaches the lower half of a left shift, or the upper half of a right shift.
  bool isOneWord = isLeft != isHigh;
  Value *whole = isOneWord ? b.widen(isLeft ? lower : upper, isSigned) : b.pair(lower, upper);
  Value *bounded = b.widen(type < 2 ? count : atMost(b, count, 63), false);
  Value *shifted = isLeft     ? b.CreateShl(whole, bounded)
                   : isSigned ? b.CreateAShr(whole, bounded)
                              : b.CreateLShr(whole, bounded);
  if (type >= 2 && (isLeft || !isSigned))
    shifted = b.choose(b.CreateICmpEQ(count, b.number(64)), b.number(0, 64), shifted);
  step.write(result, isHigh && !isOneWord ? b.high(shifted) : b.low(shifted));
}

/// Each digit of the selector picks one of the 8 bytes of `c:a`, or with bit 3 that byte's sign.
Value *permute(Builder &b, Value *lower, Value *selector, Value *upper) {
  Value *sum = b.number(0);
  auto *fixed = dyn_cast<ConstantInt>(selector);
  for (unsigned at = 0, length = 1; at < 4; at += length) {
    if (!fixed) {
      Value *digit = b.CreateLShr(selector, 4 * at);
      Value *shift = b.widen(b.CreateShl(b.CreateAnd(digit, 7), 3), false);
      Value *byte = b.CreateTrunc(b.CreateLShr(b.pair(lower, upper), shift), b.getInt8Ty());
      byte = b.choose(b.CreateIsNull(b.CreateAnd(digit, 8)), byte, b.CreateAShr(byte, 7));
      sum = b.add(sum, b.CreateShl(b.CreateZExt(byte, b.getInt32Ty()), 8 * at));
      continue;
    }
    // Bytes that stay in their order move as one field, with the sign bytes that follow them.
    auto digitAt = [&](unsigned position) -> unsigned {
      return fixed->getZExtValue() >> 4 * position & 15;
    };
    unsigned digit = digitAt(at), first = digit % 4, bytes = 1;
    while (digit < 8 && at + bytes < 4 && first + bytes < 4 && digitAt(at + bytes) == digit + bytes)
      ++bytes;
    for (length = bytes; at + length < 4 && digitAt(at + length) == ((digit + bytes - 1) | 8);)
      ++length;
    Value *field = digit % 8 < 4 ? lower : upper;
    field =
        b.CreateTrunc(first == 0 ? field : b.CreateLShr(field, 8 * first), b.getIntNTy(8 * bytes));
    field = b.CreateSExt(digit < 8 ? field : b.CreateAShr(field, 7), b.getIntNTy(8 * length));
    sum = b.add(sum, b.multiply(b.CreateZExt(field, b.getInt32Ty()), b.number(1 << 8 * at)));
  }
  return sum;
}

void liftPermute(Step &step) {
  const Operand &result = step.next();
  Value *lower = step.integer(), *selector = step.integer();
  step.write(result, permute(step.builder, lower, selector, step.integer()));
}

/// Keeps the low `n` bits, and extends them.
void liftExtend(Step &step) {
  Builder &b = step.builder;
  const Operand &result = step.next();
  Value *value = step.integer(), *mask = lowOnes(b, nextCount(step, 32));
  Value *sign = step.has("U32") ? b.number(0) : b.CreateSub(mask, b.CreateLShr(mask, 1));
  step.write(result, b.CreateSub(b.CreateAnd(b.add(value, sign), mask), sign));
}

/// `n` ones from bit `a` on.
void liftMask(Step &step) {
  Builder &b = step.builder;
  const Operand &result = step.next();
  Value *position = b.widen(nextCount(step, 32), false);
  step.write(result, b.low(b.CreateShl(b.widen(lowOnes(b, nextCount(step, 32)), false), position)));
}

/// The number of the highest bit that is no sign bit, or with .SH the bits above it; else -1.
void liftHighestBit(Step &step) {
  Builder &b = step.builder;
  const Operand &result = step.next();
  Value *value = step.integer();
  if (!step.has("U32"))
    value = b.CreateXor(value, b.CreateAShr(value, 31));
  Value *zeros = b.CreateBinaryIntrinsic(Intrinsic::ctlz, value, b.getFalse());
  step.write(result, step.has("SH") ? b.choose(b.CreateIsNull(value), b.number(-1), zeros)
                                    : b.CreateSub(b.number(31), zeros));
}

template <Intrinsic::ID Function> void liftUnary(Step &step) {
  const Operand &result = step.next();
  step.write(result, step.builder.CreateUnaryIntrinsic(Function, step.integer()));
}

Variable firstPredicateOf(Step &step) {
  StringRef file = step.next().text;
  if (file != "PR" && file != "UPR")
    step.reject();
  return file == "UPR" ? variables::firstUniformPredicate : variables::firstPredicate;
}

/// P2R: the predicates under the mask replace their bits in one byte of `a`.
void liftPackPredicates(Step &step) {
  Builder &b = step.builder;
  unsigned shift = 8 * step.which({"B0", "B1", "B2", "B3"}).value_or(0);
  const Operand &result = step.next();
  Variable first = firstPredicateOf(step);
  Value *value = step.integer();
  uint64_t mask = nextLiteral(step) & 0x7f;
  value = b.CreateAnd(value, b.number(~(mask << shift)));
  for (; mask != 0; mask &= mask - 1)
    value = b.CreateOr(
        value, b.CreateShl(b.CreateZExt(step.get(first + std::countr_zero(mask)), b.getInt32Ty()),
                           shift + std::countr_zero(mask)));
  step.write(result, value);
}

/// R2P.
void liftUnpackPredicates(Step &step) {
  Builder &b = step.builder;
  Variable first = firstPredicateOf(step);
  Operand source = step.next();
  unsigned byte = 0;
  if (source.suffix.consume_front("B") && (source.suffix.consumeInteger(10, byte) || byte > 3))
    return step.reject();
  Value *value = step.integer(source);
  for (uint64_t mask = step.operandsLeft() != 0 ? nextLiteral(step) & 0x7f : 0x7f; mask != 0;
       mask &= mask - 1)
    step.set(first + std::countr_zero(mask),
             b.CreateIsNotNull(b.CreateAnd(value, (mask & -mask) << 8 * byte)));
}

} // namespace

ArrayRef<Meaning> bitMeanings() {
  static constexpr Meaning meanings[] = {{"MOV", liftMove},
                                         {"R2UR", liftMove},
                                         {"SEL", liftSelect},
                                         {"FSEL", liftSelect},
                                         {"LOP3", liftLogic},
                                         {"PLOP3", liftPredicateLogic},
                                         {"SHF", liftFunnelShift},
                                         {"PRMT", liftPermute},
                                         {"SGXT", liftExtend},
                                         {"BMSK", liftMask},
                                         {"FLO", liftHighestBit},
                                         {"POPC", liftUnary<Intrinsic::ctpop>},
                                         {"BREV", liftUnary<Intrinsic::bitreverse>},
                                         {"P2R", liftPackPredicates},
                                         {"UP2UR", liftPackPredicates},
                                         {"R2P", liftUnpackPredicates},
                                         {"UR2UP", liftUnpackPredicates}};
  return meanings;
}

} // namespace warplint::machine
