#include "analysis/machine/meanings.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace warplint::machine {
namespace {

using engine::FloatFunction;
using engine::FloatMode;

unsigned precisionOf(const Step &step) {
  return step.instruction.name.ltrim('U').starts_with("D") ? 64 : 32;
}

Value *literal(Builder &b, double value, unsigned bits) {
  return bits == 64 ? b.getInt64(std::bit_cast<uint64_t>(value))
                    : b.getInt32(std::bit_cast<uint32_t>(static_cast<float>(value)));
}

Value *asFloat(Builder &b, Value *bits) {
  return b.CreateBitCast(bits, bits->getType()->isIntegerTy(64) ? b.getDoubleTy() : b.getFloatTy());
}

FloatMode modeOf(Step &step, FloatFunction function) {
  constexpr std::array roundings{RoundingMode::NearestTiesToEven, RoundingMode::TowardZero,
                                 RoundingMode::TowardNegative, RoundingMode::TowardPositive};
  return {function, roundings[step.which({"RN", "RZ", "RM", "RP"}).value_or(0)], step.has("FTZ")};
}

/// Sums and products, which all round as a fused multiply-add does.
void liftFusedMultiplyAdd(Step &step) {
  Builder &b = step.builder;
  unsigned bits = precisionOf(step);
  StringRef name = step.instruction.name;
  const Operand &result = step.next();
  Value *x = step.real(bits), *y = name.ends_with("ADD") ? literal(b, 1, bits) : step.real(bits);
  Value *z = name.ends_with("MUL") ? literal(b, -0.0, bits) : step.real(bits);
  constexpr std::array scales{2.0, 4.0, 8.0, 0.5, 0.25, 0.125};
  if (std::optional<unsigned> scale = step.which({"M2", "M4", "M8", "D2", "D4", "D8"}))
    x = b.floatFunction({FloatFunction::Mul}, bits, {x, literal(b, scales[*scale], bits)});
  Value *value = b.floatFunction(modeOf(step, FloatFunction::Fma), bits, {x, y, z});
  if (step.has("SAT"))
    value =
        b.floatFunction({FloatFunction::Min}, bits,
                        {b.floatFunction({FloatFunction::Max}, bits, {value, literal(b, 0, bits)}),
                         literal(b, 1, bits)});
  step.write(result, value);
}

void liftFloatExtreme(Step &step) {
  Builder &b = step.builder;
  const Operand &result = step.next();
  std::array operands{step.real(32), step.real(32)};
  step.write(result, b.choose(step.predicate(),
                              b.floatFunction(modeOf(step, FloatFunction::Min), 32, operands),
                              b.floatFunction(modeOf(step, FloatFunction::Max), 32, operands)));
}

Value *compareNext(Step &step) {
  Builder &b = step.builder;
  unsigned bits = precisionOf(step);
  std::array operands{step.real(bits), step.real(bits)};
  for (Value *&operand : operands)
    if (step.has("FTZ"))
      operand =
          b.floatFunction({.function = FloatFunction::Resize, .flushes = true}, bits, operand);
  return compareFloats(step, operands[0], operands[1]);
}

void liftFloatCompare(Step &step) {
  const Operand &first = step.next(), &second = step.next();
  if (std::optional<unsigned> isMax = step.which({"MIN", "MAX"})) {
    // The first predicate says whether the left operand is the result, and the second whether both
    // are NaN.
    Builder &b = step.builder;
    Value *x = asFloat(b, step.real(precisionOf(step))),
          *y = asFloat(b, step.real(precisionOf(step)));
    Value *other = step.predicate(), *isNan = b.CreateFCmpUNO(y, y);
    step.write(first, combine(step,
                              b.CreateOr(*isMax ? b.CreateFCmpOGT(x, y) : b.CreateFCmpOLT(x, y),
                                         b.CreateAnd(isNan, b.CreateFCmpORD(x, x))),
                              other));
    return step.write(second, combine(step, b.CreateAnd(isNan, b.CreateFCmpUNO(x, x)), other));
  }
  Value *result = compareNext(step);
  writeTest(step, first, second, result, step.predicate());
}

void liftSet(Step &step) {
  Builder &b = step.builder;
  const Operand &result = step.next();
  Value *test = compareNext(step);
  step.write(result, b.choose(combine(step, test, step.predicate()),
                              step.has("BF") ? literal(b, 1, 32) : b.number(-1), b.number(0)));
}

/// FCHK sends a division down its slow path where the quick one could lose precision. The GPU's
/// limits are not documented. These are narrower, and both paths give the same quotient.
void liftDivisionCheck(Step &step) {
  Builder &b = step.builder;
  const Operand &result = step.next();
  auto isModerate = [&](Value *bits) {
    Value *size = asFloat(b, b.floatFunction({FloatFunction::Abs}, 32, bits));
    return b.CreateAnd(b.CreateFCmpOGT(size, asFloat(b, literal(b, 0x1p-50, 32))),
                       b.CreateFCmpOLT(size, asFloat(b, literal(b, 0x1p50, 32))));
  };
  Value *dividend = step.real(32), *divisor = step.real(32);
  Value *isZero = b.CreateFCmpOEQ(asFloat(b, dividend), asFloat(b, b.number(0)));
  step.write(result, b.CreateNot(b.CreateAnd(b.CreateOr(isModerate(dividend), isZero),
                                             isModerate(divisor))));
}

struct IntegerType {
  unsigned bits;
  bool isSigned;
};

IntegerType integerTypeOf(Step &step) {
  unsigned type = step.which({"U8", "S8", "U16", "S16", "U32", "S32", "U64", "S64"}).value_or(5);
  return {8U << type / 2, type % 2 == 1};
}

unsigned floatWidthOf(Step &step) { return step.which({"F32", "F64"}) == 1 ? 64 : 32; }

/// I2F and I2FP. A narrow operand may be any part of its register.
void liftFromInteger(Step &step) {
  Builder &b = step.builder;
  auto [bits, isSigned] = integerTypeOf(step);
  const Operand &result = step.next();
  Operand source = step.next();
  unsigned part = 0;
  if (bits < 32 && source.suffix.consume_front(bits == 8 ? "B" : "H") &&
      (source.suffix.consumeInteger(10, part) || part >= 32 / bits))
    return step.reject();
  Value *value = step.integer(source, std::max(bits, 32U));
  value = b.widen(
      b.CreateTrunc(part == 0 ? value : b.CreateLShr(value, part * bits), b.getIntNTy(bits)),
      isSigned);
  FloatFunction function = isSigned ? FloatFunction::FromSigned : FloatFunction::FromUnsigned;
  if (std::optional<HalfType> half = bits < 64 ? halfTypeOf(step) : std::nullopt)
    return step.write(result, toHalf(b, b.floatFunction({function}, 64, value), *half));
  step.write(result, b.floatFunction(modeOf(step, function), floatWidthOf(step), value));
}

/// The next operand, rounded to a whole number.
Value *roundNext(Step &step, std::optional<HalfType> half = std::nullopt) {
  constexpr std::array functions{FloatFunction::RoundToEven, FloatFunction::Truncate,
                                 FloatFunction::Floor, FloatFunction::Ceil};
  unsigned bits = floatWidthOf(step);
  return step.builder.floatFunction(
      modeOf(step, functions[step.which({"ROUND", "TRUNC", "FLOOR", "CEIL"}).value_or(0)]), bits,
      half ? nextHalf(step, *half) : step.real(bits));
}

void liftRound(Step &step) {
  const Operand &result = step.next();
  step.write(result, roundNext(step));
}

void liftToInteger(Step &step) {
  step.has("NTZ");
  auto [bits, isSigned] = integerTypeOf(step);
  if (bits < 32)
    return step.reject();
  const Operand &result = step.next();
  step.write(result, step.builder.floatFunction(
                         {isSigned ? FloatFunction::ToSigned : FloatFunction::ToUnsigned}, bits,
                         roundNext(step, halfTypeOf(step))));
}

/// `F2F.F64.F32` names the result's type first.
void liftResize(Step &step) {
  ArrayRef<StringRef> types = step.instruction.modifiers;
  if (!types.empty() && types[0].ends_with("F16") && halfTypeOf(step)) {
    const Operand &result = step.next();
    return step.write(result,
                      toHalf(step.builder, step.real(floatWidthOf(step)), *halfTypeOf(step)));
  }
  if (!step.has("F32") || !step.has("F64"))
    return step.reject();
  bool widens = find(step.instruction.modifiers, "F64") < find(step.instruction.modifiers, "F32");
  const Operand &result = step.next();
  step.write(result, step.builder.floatFunction(modeOf(step, FloatFunction::Resize),
                                                widens ? 64 : 32, step.real(widens ? 32 : 64)));
}

/// Whether an approximation only starts a division or a root that is then refined to the exact
/// result, so that its own error does not show.
bool isRefined(const Step &step) {
  ArrayRef<StringRef> ptx = step.thread.module.cubin.ptx;
  StringRef function = step.instruction.function;
  if (function.contains("__cuda_sm"))
    return function.contains("_rn_") || function.contains("_div_") || function.contains("_rem_");
  unsigned line = step.instruction.ptxLine;
  StringRef name = line - 1 < ptx.size() ? getToken(ptx[line - 1]).first : "";
  return any_of(std::array{"div.rn", "sqrt.rn", "rcp.rn", "div.s", "div.u", "rem."},
                [&](StringRef exact) { return name.starts_with(exact); });
}

/// MUFU. The two forms for doubles take and give only the upper word.
void liftApproximation(Step &step) {
  Builder &b = step.builder;
  constexpr std::array functions{FloatFunction::Reciprocal, FloatFunction::ReciprocalSqrt,
                                 FloatFunction::Reciprocal, FloatFunction::ReciprocalSqrt,
                                 FloatFunction::Sqrt,       FloatFunction::Exp2,
                                 FloatFunction::Log2};
  std::optional<unsigned> function =
      step.which({"RCP64H", "RSQ64H", "RCP", "RSQ", "SQRT", "EX2", "LG2"});
  if (!function)
    return step.reject();
  FloatMode mode{
      .function = functions[*function], .flushes = true, .isApproximate = !isRefined(step)};
  const Operand &result = step.next();
  if (*function >= 2)
    return step.write(result, b.floatFunction(mode, 32, step.real(32)));
  Value *operand =
      step.nextIs(Operand::Kind::Float) ? step.real(64) : b.pair(b.number(0), step.real(32));
  step.write(result, b.high(b.floatFunction(mode, 64, operand)));
}

} // namespace

Value *compareFloats(Step &step, Value *x, Value *y) {
  Builder &b = step.builder;
  // In the order of LLVM's predicates, from `oeq` on.
  std::optional<unsigned> relation = step.which(
      {"EQ", "GT", "GE", "LT", "LE", "NE", "NUM", "NAN", "EQU", "GTU", "GEU", "LTU", "LEU", "NEU"});
  if (!relation)
    step.reject();
  return b.CreateFCmp(static_cast<CmpInst::Predicate>(CmpInst::FCMP_OEQ + relation.value_or(0)),
                      asFloat(b, x), asFloat(b, y));
}

ArrayRef<Meaning> floatMeanings() {
  static constexpr Meaning meanings[] = {{"FADD", liftFusedMultiplyAdd},
                                         {"FMUL", liftFusedMultiplyAdd},
                                         {"FFMA", liftFusedMultiplyAdd},
                                         {"DADD", liftFusedMultiplyAdd},
                                         {"DMUL", liftFusedMultiplyAdd},
                                         {"DFMA", liftFusedMultiplyAdd},
                                         {"FMNMX", liftFloatExtreme},
                                         {"FSETP", liftFloatCompare},
                                         {"DSETP", liftFloatCompare},
                                         {"FSET", liftSet},
                                         {"FCHK", liftDivisionCheck},
                                         {"I2F", liftFromInteger},
                                         {"I2FP", liftFromInteger},
                                         {"F2I", liftToInteger},
                                         {"FRND", liftRound},
                                         {"F2F", liftResize},
                                         {"MUFU", liftApproximation}};
  return meanings;
}

} // namespace warplint::machine
