#include "analysis/machine/meanings.h"
#include "analysis/machine/sum.h"

using namespace llvm;

namespace warplint::machine {
namespace {

using Kind = Operand::Kind;

bool isWanted(const Operand &carry) { return carry.variable != variables::truth; }

unsigned widthOf(Step &step) { return step.which({"64", "S64", "U64"}) ? 64 : 32; }

bool isSigned(Step &step) {
  step.has("S32");
  return !step.which({"U32", "U64"});
}

/// An operand of a sum, whose sign is still to be applied.
struct Addend {
  Value *value;
  bool isNegated = false;
};

Addend nextAddend(Step &step, unsigned bits = 32) {
  const Operand &operand = step.next();
  return {operand.isNegated ? step.bitsOf(operand, bits) : step.integer(operand, bits),
          operand.isNegated};
}

/// Adds the carries of an `.X` instruction.
void addCarries(Step &step, SmallVectorImpl<Addend> &addends) {
  while (step.has("X") && step.nextIs(Kind::Predicate))
    addends.push_back({step.builder.CreateZExt(step.predicate(), addends[0].value->getType())});
}

/// Ties `upper` to the lower word that its carry came from. A chain of additions to a pointer is
/// then joined link by link.
Value *asUpperWord(Builder &b, Value *upper, ArrayRef<Addend> last) {
  Sum carries;
  for (const Addend &addend : last)
    if (isa<ZExtInst>(addend.value))
      carries.add(b, addend.value);
  Value *lower = carries.terms.size() == 1 && upper->getType()->isIntegerTy(32)
                     ? whoseHigh(carries.terms.front().first)
                     : nullptr;
  return lower ? b.high(b.pair(b.low(lower), upper)) : upper;
}

/// With a carry wanted, the words are added in 64 bits, where `-x` is `~x + 1`: so `-0` carries.
/// Three words can carry 2, which the two predicates share.
void writeSum(Step &step, const Operand &result, const Operand &first, const Operand &second,
              ArrayRef<Addend> addends) {
  Builder &b = step.builder;
  bool carries = isWanted(first) || isWanted(second);
  Value *sum = b.number(0, carries ? 64 : addends[0].value->getType()->getIntegerBitWidth());
  unsigned words = 0;
  for (auto [value, isNegated] : addends) {
    if (carries && !value->getType()->isIntegerTy(32))
      return step.reject();
    words +=
        isNegated || (value != b.number(0) &&
                      !(isa<ZExtInst>(value) && cast<ZExtInst>(value)->getSrcTy()->isIntegerTy(1)));
    if (!carries)
      sum = b.add(sum, isNegated ? b.CreateNeg(value) : value);
    else
      sum =
          b.add(sum, isNegated ? b.CreateSub(b.number(int64_t{1} << 32, 64), b.widen(value, false))
                               : b.widen(value, false));
  }
  if (!carries)
    return step.write(result, step.has("X") ? asUpperWord(b, sum, addends.drop_front(2)) : sum);
  step.write(result, b.low(sum));
  Value *carry = b.high(sum);
  if (isWanted(first) && isWanted(second)) {
    Value *half = b.CreateLShr(carry, 1);
    step.write(second, b.CreateTrunc(half, b.getInt1Ty(), "", /*IsNUW=*/true));
    carry = b.CreateSub(carry, half);
    words = 0;
  }
  step.write(isWanted(first) ? first : second,
             b.CreateTrunc(carry, b.getInt1Ty(), "", /*IsNUW=*/words <= 2));
}

/// IADD, IADD3 and VIADD.
void liftAdd(Step &step) {
  unsigned bits = widthOf(step);
  isSigned(step);
  const Operand &result = step.next(), &first = step.nextPredicate(),
                &second = step.nextPredicate();
  SmallVector<Addend> addends{nextAddend(step, bits), nextAddend(step, bits)};
  if (step.instruction.name.ends_with("3"))
    addends.push_back(nextAddend(step, bits));
  addCarries(step, addends);
  writeSum(step, result, first, second, addends);
}

/// `a * b + c`. With .WIDE or .HI, `c` is a pair, and .HI keeps the upper word.
void liftMultiplyAdd(Step &step) {
  Builder &b = step.builder;
  step.which({"MOV", "SHL", "IADD"});
  bool sign = isSigned(step), isHigh = step.has("HI"), isWide = step.has("WIDE") || isHigh;
  const Operand &result = step.next(), &carry = step.nextPredicate();
  Value *left = step.integer(), *right = step.integer();
  Value *product =
      isWide ? b.multiply(b.widen(left, sign), b.widen(right, sign)) : b.multiply(left, right);
  SmallVector<Addend> addends{{product}, nextAddend(step, isWide ? 64 : 32)};
  addCarries(step, addends);
  if (!isWide)
    return writeSum(step, result, carry, step.nextPredicate(), addends);
  Value *sum = b.number(0, 64), *carried = b.getFalse();
  for (auto [value, isNegated] : addends) {
    Value *before = std::exchange(sum, b.add(sum, isNegated ? b.CreateNeg(value) : value));
    if (isWanted(carry))
      carried = b.CreateOr(carried, isNegated ? b.CreateICmpUGE(before, value)
                                              : b.CreateICmpULT(sum, before));
  }
  step.write(result, isHigh ? b.high(sum) : sum);
  step.write(carry, carried);
}

/// `(a << n) + b`. With .HI, the upper word of `c:a << n` takes the place of `a << n`. A sign or an
/// inversion of `a` applies after the shift.
void liftShiftAdd(Step &step) {
  Builder &b = step.builder;
  const Operand &result = step.next(), &carry = step.nextPredicate(), &first = step.next();
  Value *shifted = step.bitsOf(first);
  Addend other = nextAddend(step);
  if (step.has("HI"))
    shifted = step.has("SX32") ? b.widen(shifted, true) : b.pair(shifted, step.integer());
  const Operand &count = step.next();
  if (count.kind != Kind::Integer || static_cast<uint64_t>(count.value) > 31)
    return step.reject();
  shifted = b.CreateShl(shifted, count.value);
  shifted = step.has("HI") ? b.high(shifted) : shifted;
  SmallVector<Addend> addends{{first.isInverted ? b.CreateNot(shifted) : shifted, first.isNegated},
                              other};
  addCarries(step, addends);
  writeSum(step, result, carry, step.nextPredicate(), addends);
}

/// With .EX it compares upper words, and where they are equal takes the result for the lower ones.
void liftCompare(Step &step) {
  Builder &b = step.builder;
  constexpr std::array predicates{CmpInst::ICMP_ULT, CmpInst::ICMP_ULE, CmpInst::ICMP_UGT,
                                  CmpInst::ICMP_UGE, CmpInst::ICMP_EQ,  CmpInst::ICMP_NE};
  std::optional<unsigned> relation = step.which({"LT", "LE", "GT", "GE", "EQ", "NE"});
  if (!relation)
    return step.reject();
  unsigned bits = widthOf(step);
  CmpInst::Predicate plain = predicates[*relation];
  CmpInst::Predicate predicate = isSigned(step) ? ICmpInst::getSignedPredicate(plain) : plain;
  const Operand &first = step.next(), &second = step.next();
  Value *x = step.integer(bits), *y = step.integer(bits), *other = step.predicate(),
        *result = nullptr;
  if (!step.has("EX") || bits == 64) {
    result = b.CreateICmp(predicate, x, y);
  } else {
    Value *below = step.predicate();
    auto *lower = dyn_cast<ICmpInst>(below);
    if (lower && lower->getPredicate() == plain && lower->getOperand(0)->getType() == x->getType())
      result =
          b.CreateICmp(predicate, b.pair(lower->getOperand(0), x), b.pair(lower->getOperand(1), y));
    else
      result = b.choose(b.CreateICmpEQ(x, y), below, b.CreateICmp(predicate, x, y));
  }
  writeTest(step, first, second, result, other);
}

Value *extreme(Builder &b, bool isLeast, bool isSigned, Value *x, Value *y) {
  return b.CreateBinaryIntrinsic(isLeast ? (isSigned ? Intrinsic::smin : Intrinsic::umin)
                                         : (isSigned ? Intrinsic::smax : Intrinsic::umax),
                                 x, y);
}

/// IMNMX, VIMNMX, VIMNMX3 and VIADDMNMX: the least if the predicate holds, else the greatest.
void liftExtreme(Step &step) {
  Builder &b = step.builder;
  unsigned bits = widthOf(step);
  bool sign = isSigned(step);
  // Two predicates may stand before the result, or behind it.
  auto passPredicates = [&] {
    while (step.nextIs(Kind::Predicate))
      if (isWanted(step.next()))
        step.reject();
  };
  passPredicates();
  const Operand &result = step.next();
  passPredicates();
  SmallVector<Value *, 3> values{step.integer(bits), step.integer(bits)};
  if (step.instruction.name.contains("ADD"))
    values = {b.add(values[0], values[1])};
  if (!step.nextIs(Kind::Predicate))
    values.push_back(step.integer(bits));
  Value *isLeast = step.predicate(), *value = values[0];
  if (step.nextIs(Kind::Predicate) && step.predicate() != b.getFalse())
    step.reject();
  for (Value *other : drop_begin(values))
    value = b.choose(isLeast, extreme(b, true, sign, value, other),
                     extreme(b, false, sign, value, other));
  step.write(result, step.has("RELU") ? extreme(b, false, true, value, b.number(0, bits)) : value);
}

void liftAbsolute(Step &step) {
  const Operand &result = step.next();
  step.write(result, step.builder.CreateBinaryIntrinsic(Intrinsic::abs, step.integer(),
                                                        step.builder.getFalse()));
}

/// `|a - b| + c`.
void liftDistance(Step &step) {
  Builder &b = step.builder;
  bool sign = isSigned(step);
  const Operand &result = step.next();
  Value *x = step.integer(), *y = step.integer();
  step.write(result, b.add(b.CreateSub(extreme(b, false, sign, x, y), extreme(b, true, sign, x, y)),
                           step.integer()));
}

/// IDP adds the products of four bytes, or of two halves with the lower or upper two bytes. Its
/// last two modifiers are the types of the factors.
void liftDotProduct(Step &step) {
  Builder &b = step.builder;
  ArrayRef<StringRef> types = ArrayRef(step.instruction.modifiers).take_back(2);
  std::optional<unsigned> form = step.which({"4A", "2A"});
  if (!form || types.size() != 2)
    return step.reject();
  unsigned count = *form == 0 ? 4 : 2, first = step.which({"LO", "HI"}) == 1 ? 2 : 0;
  step.ignoreModifiers();
  auto part = [&](Value *word, unsigned number, unsigned bits, StringRef type) {
    return b.CreateIntCast(b.CreateTrunc(b.CreateLShr(word, number * bits), b.getIntNTy(bits)),
                           b.getInt32Ty(), type.starts_with("S"));
  };
  const Operand &result = step.next();
  Value *x = step.integer(), *y = step.integer(), *sum = step.integer();
  for (unsigned at = 0; at < count; ++at)
    sum =
        b.add(sum, b.multiply(part(x, at, 32 / count, types[0]), part(y, first + at, 8, types[1])));
  step.write(result, sum);
}

} // namespace

ArrayRef<Meaning> arithmeticMeanings() {
  static constexpr Meaning meanings[] = {
      {"IADD", liftAdd},          {"IADD3", liftAdd},      {"VIADD", liftAdd},
      {"IMAD", liftMultiplyAdd},  {"LEA", liftShiftAdd},   {"ISETP", liftCompare},
      {"IMNMX", liftExtreme},     {"VIMNMX", liftExtreme}, {"VIMNMX3", liftExtreme},
      {"VIADDMNMX", liftExtreme}, {"IABS", liftAbsolute},  {"VABSDIFF", liftDistance},
      {"IDP", liftDotProduct}};
  return meanings;
}

} // namespace warplint::machine
