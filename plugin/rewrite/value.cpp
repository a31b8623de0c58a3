#include "plugin/rewrite/value.h"

using namespace clang;
using llvm::APInt;
using llvm::ConstantRange;
using llvm::KnownBits;

namespace warplint {

Value::Value(const ConstantRange &given, const KnownBits &known) : range(given), bits(known) {
  if (bits.hasConflict())
    bits.resetAll();
  range = range.intersectWith(ConstantRange::fromKnownBits(bits, /*IsSigned=*/false));
  if (range.isEmptySet())
    return;
  if (KnownBits both = bits.unionWith(range.toKnownBits()); !both.hasConflict())
    bits = both;
  APInt low = APInt::getLowBitsSet(width(), (bits.Zero | bits.One).countr_one());
  APInt most = range.getUnsignedMax();
  APInt excess = (most - bits.One) & low;
  if (excess.ule(most))
    range = range.intersectWith(ConstantRange::getNonEmpty(APInt(width(), 0), most - excess + 1));
}

bool Value::isBelow(uint64_t limit) const {
  return range.isEmptySet() || (range.isAllNonNegative() && range.getUnsignedMax().ult(limit));
}

bool Value::isMultipleOf(uint64_t powerOfTwo) const {
  return range.isEmptySet() || bits.countMinTrailingZeros() >= llvm::Log2_64(powerOfTwo);
}

bool Value::isNeverMultipleOf(uint64_t powerOfTwo) const {
  return !range.isEmptySet() && bits.countMaxTrailingZeros() < llvm::Log2_64(powerOfTwo);
}

Value Value::resized(unsigned to, bool isSigned) const {
  return isSigned ? Value(range.sextOrTrunc(to), bits.sextOrTrunc(to))
                  : Value(range.zextOrTrunc(to), bits.zextOrTrunc(to));
}

Value Value::joined(const Value &other) const {
  if (range.isEmptySet() || other.range.isEmptySet())
    return range.isEmptySet() ? other : *this;
  return {range.unionWith(other.range), bits.intersectWith(other.bits)};
}

Value Value::stepped(const Value &step) const {
  KnownBits steps(width());
  steps.Zero.setLowBits(std::min(width(), step.bits.countMinTrailingZeros()));
  return {ConstantRange::getFull(width()), KnownBits::add(bits, steps)};
}

Value combine(BinaryOperatorKind kind, const Value &left, const Value &given, bool isSigned) {
  Value right = given.resized(left.width(), isSigned);
  const ConstantRange &a = left.range;
  const ConstantRange &b = right.range;
  const KnownBits &x = left.bits;
  const KnownBits &y = right.bits;
  // A GPU neither traps on these nor skips the code, so their result is anything.
  if (((kind == BO_Shl || kind == BO_Shr) && !right.isBelow(left.width())) ||
      ((kind == BO_Div || kind == BO_Rem) && y.isZero()))
    return Value::any(left.width());
  switch (kind) {
  case BO_Add:
    return {a.add(b), KnownBits::add(x, y)};
  case BO_Sub:
    return {a.sub(b), KnownBits::sub(x, y)};
  case BO_Mul:
    return {a.multiply(b), KnownBits::mul(x, y)};
  case BO_Div:
    return isSigned ? Value(a.sdiv(b), KnownBits::sdiv(x, y))
                    : Value(a.udiv(b), KnownBits::udiv(x, y));
  case BO_Rem:
    return isSigned ? Value(a.srem(b), KnownBits::srem(x, y))
                    : Value(a.urem(b), KnownBits::urem(x, y));
  case BO_Shl:
    return {a.shl(b), KnownBits::shl(x, y)};
  case BO_Shr:
    return isSigned ? Value(a.ashr(b), KnownBits::ashr(x, y))
                    : Value(a.lshr(b), KnownBits::lshr(x, y));
  case BO_And:
    return {a.binaryAnd(b), x & y};
  case BO_Or:
    return {a.binaryOr(b), x | y};
  case BO_Xor:
    return {a.binaryXor(b), x ^ y};
  default:
    return Value::any(left.width());
  }
}

} // namespace warplint
