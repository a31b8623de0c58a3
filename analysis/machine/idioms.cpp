#include "analysis/machine/idioms.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warplint::machine {
namespace {

using engine::FloatFunction;

/// `d`, if `value` is the first guess at `2^32 / d`: a float's reciprocal, scaled by adding to its
/// exponent and lowered by two units in the last place.
Value *divisorOfGuess(Builder &b, Value *value) {
  constexpr uint64_t scaling = 0xffffffe;
  Value *scaled = floatOperandOf(floatOperandOf(value, FloatFunction::ToUnsigned),
                                 FloatFunction::Truncate),
        *reciprocal = nullptr;
  if (!scaled || !match(scaled, m_c_Add(m_Value(reciprocal), m_SpecificInt(scaling))))
    return nullptr;
  Value *real = floatOperandOf(reciprocal, FloatFunction::Reciprocal);
  Value *whole = floatOperandOf(real, FloatFunction::FromUnsigned), *divisor = nullptr;
  whole = whole ? whole : floatOperandOf(real, FloatFunction::FromSigned);
  if (isa_and_nonnull<ConstantInt>(whole))
    return b.low(whole);
  return whole && match(whole, m_ZExtOrSExt(m_Value(divisor))) &&
                 divisor->getType()->isIntegerTy(32)
             ? divisor
             : nullptr;
}

/// `d`, if `value` is that guess after a step of Newton's: `g + high(g * -d * g)`.
Value *divisorOfInverse(Builder &b, Value *value) {
  Value *sum = whoseHigh(value), *guess = nullptr;
  return sum && match(sum, m_c_Add(m_Mul(m_Value(), m_Value()),
                                   m_Shl(m_ZExt(m_Value(guess)), m_SpecificInt(32))))
             ? divisorOfGuess(b, guess)
             : nullptr;
}

/// A division by a variable multiplies by that inverse, and then corrects the quotient up to twice.
/// With the true quotient in its place, the corrections do nothing.
Value *recoverDivision(Builder &b, Value *value) {
  Value *product = whoseHigh(value), *x = nullptr, *y = nullptr;
  if (!product || !match(product, m_Mul(m_Value(x), m_Value(y))))
    return nullptr;
  for (auto [inverse, dividend] : {std::pair{x, y}, {y, x}})
    if (Value *word = nullptr; match(inverse, m_ZExt(m_Value(word))))
      if (Value *divisor = divisorOfInverse(b, word))
        return b.CreateUDiv(match(dividend, m_ZExt(m_Value(word))) &&
                                    word->getType() == divisor->getType()
                                ? word
                                : b.low(dividend),
                            divisor);
  return nullptr;
}

/// `n - n / d * d`, in any order and with the sign on any factor.
Value *recoverRemainder(Builder &b, Value *value) {
  Value *n = nullptr, *d = nullptr;
  auto quotient = m_UDiv(m_Deferred(n), m_Value(d));
  Value *factor = nullptr;
  bool matches = match(value, m_c_Add(m_Value(n), m_c_Mul(m_Neg(quotient), m_Value(factor)))) ||
                 match(value, m_c_Add(m_Value(n), m_c_Mul(quotient, m_Neg(m_Value(factor))))) ||
                 match(value, m_Sub(m_Value(n), m_c_Mul(quotient, m_Value(factor))));
  return matches && factor == d ? b.CreateURem(n, d) : nullptr;
}

/// A division by a constant takes the upper word of a product, and shifts it. As one shift, it
/// wraps where the division would. Where the multiplier has 33 bits, the code is
/// `(((x - t) >> 1) + t) >> s` for `t = high(x * m)`.
Value *joinShifts(Builder &b, Value *value) {
  Value *word = nullptr, *x = nullptr, *t = nullptr;
  uint64_t count = 0, multiplier = 0;
  if (!value->getType()->isIntegerTy(32) ||
      !match(value, m_Shr(m_Value(word), m_ConstantInt(count))) || count > 31)
    return nullptr;
  bool isSigned = isa<AShrOperator>(value);
  if (Value *whole = whoseHigh(word); whole && !(isSigned && count == 31))
    return b.low(isSigned ? b.CreateAShr(whole, 32 + count) : b.CreateLShr(whole, 32 + count));
  if (isSigned ||
      !match(word, m_c_Add(m_LShr(m_Sub(m_Value(x), m_Value(t)), m_One()), m_Deferred(t))) ||
      !whoseHigh(t) ||
      !match(whoseHigh(t), m_c_Mul(m_ZExt(m_Specific(x)), m_ConstantInt(multiplier))) ||
      !isUInt<32>(multiplier))
    return nullptr;
  // It divides by `d` for all words if `m * d` passes the power by no more than this.
  APInt power = APInt::getOneBitSet(128, 33 + count), whole(128, multiplier | uint64_t{1} << 32);
  APInt divisor = APIntOps::RoundingUDiv(power, whole, APInt::Rounding::UP);
  return divisor.isIntN(32) && (whole * divisor - power).ule(uint64_t{2} << count)
             ? b.CreateUDiv(x, b.getInt(divisor.trunc(32)))
             : nullptr;
}

/// The sign of `a ^ b` needs none of their other bits, and `low | high` is 0 if the whole is.
Value *splitTest(Builder &b, Value *value) {
  CmpPredicate predicate;
  Value *x = nullptr, *y = nullptr;
  if (!match(value, m_ICmp(predicate, m_BitwiseLogic(m_Value(x), m_Value(y)), m_Zero())))
    return nullptr;
  auto opcode = cast<BinaryOperator>(cast<User>(value)->getOperand(0))->getOpcode();
  if (predicate == CmpInst::ICMP_SLT || predicate == CmpInst::ICMP_SGE) {
    Value *isNegative = b.CreateBinOp(opcode, b.CreateIsNeg(x), b.CreateIsNeg(y));
    return predicate == CmpInst::ICMP_SLT ? isNegative : b.CreateNot(isNegative);
  }
  for (auto [low, high] : {std::pair{x, y}, {y, x}})
    if (Value *whole = whoseHigh(high); whole && whole == whoseLow(low) &&
                                        opcode == llvm::Instruction::Or &&
                                        ICmpInst::isEquality(predicate))
      return b.CreateICmp(predicate, whole, b.number(0, 64));
  return nullptr;
}

/// A 64-bit constant is added word by word, and a difference starts with a negation. Pointers can
/// be subtracted only from pointers.
Value *gatherTerms(Builder &b, Value *value) {
  Value *x = nullptr, *y = nullptr;
  Constant *first = nullptr, *second = nullptr;
  if (!value->getType()->isIntegerTy(64))
    return nullptr;
  if (match(value, m_Add(m_Add(m_Value(x), m_ImmConstant(first)), m_ImmConstant(second))))
    return b.add(x, b.add(first, second));
  if (match(value, m_Add(m_Sub(m_ImmConstant(first), m_Value(x)), m_ImmConstant(second))))
    return b.CreateSub(b.add(first, second), x);
  if (match(value, m_c_Add(m_Sub(m_ImmConstant(first), m_Value(x)), m_Value(y))))
    return b.add(b.CreateSub(y, x), first);
  if (match(value, m_c_Add(m_Not(m_Value(x)), m_Value(y))) && !isa<Constant>(y))
    return b.add(b.CreateSub(y, x), b.getInt64(-1));
  return nullptr;
}

/// A join that is sure gives its label whatever the old one was, and a split with a constant way
/// changes no label.
Value *simplifyGroup(Builder &, Value *value) {
  std::optional<engine::Primitive> primitive = engine::primitiveOf(value);
  auto operand = [&](unsigned n) { return cast<CallInst>(value)->getArgOperand(n); };
  if (primitive == engine::Primitive::Join &&
      (match(operand(2), m_Zero()) || operand(0) == operand(1)))
    return operand(1);
  return primitive == engine::Primitive::Split && isa<Constant>(operand(1)) ? operand(0) : nullptr;
}

} // namespace

Value *narrowShift(Builder &b, Value *value) {
  Value *whole = whoseLow(value), *wide = nullptr, *word = nullptr;
  uint64_t count = 0, left = 0;
  if (!whole || !match(whole, m_Shift(m_Value(wide), m_ConstantInt(count))))
    return nullptr;
  auto opcode = cast<BinaryOperator>(whole)->getOpcode();
  if (whoseHigh(value) && match(wide, m_Shl(m_ZExtOrSExt(m_Value(word)), m_ConstantInt(left))) &&
      left - 1 < 31 && word->getType() == value->getType())
    return isa<SExtInst>(cast<User>(wide)->getOperand(0)) ? b.CreateAShr(word, 32 - left)
                                                          : b.CreateLShr(word, 32 - left);
  bool fits = opcode == llvm::Instruction::Shl ||
              isa<SExtInst>(wide) == (opcode == llvm::Instruction::AShr);
  return fits && count < 32 && match(wide, m_ZExtOrSExt(m_Value(word))) &&
                 word->getType() == value->getType()
             ? b.CreateBinOp(opcode, word, b.number(count))
             : nullptr;
}

Value *recoverIdiom(Builder &builder, Value *value) {
  for (auto recover : {recoverDivision, recoverRemainder, narrowShift, joinShifts, splitTest,
                       gatherTerms, simplifyGroup})
    if (Value *recovered = recover(builder, value))
      return recovered;
  return nullptr;
}

} // namespace warplint::machine
