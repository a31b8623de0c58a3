// Half precision. A register holds two values, and an instruction works on both.
#include "analysis/machine/meanings.h"

using namespace llvm;

namespace warplint::machine {
namespace {

using engine::FloatFunction;
using Kind = Operand::Kind;
/// The lower and the upper one, as floats.
using Halves = std::array<Value *, 2>;

HalfType pairTypeOf(Step &step) { return step.has("BF16_V2") ? HalfType::Bfloat : HalfType::Half; }

Value *widened(Builder &b, const Operand &operand, Value *word, bool isUpper, HalfType type) {
  Value *half = isUpper ? b.CreateLShr(word, 16) : word;
  Value *value = type == HalfType::Bfloat ? b.CreateShl(half, 16)
                                          : b.floatFunction({FloatFunction::FromHalf}, 32, half);
  if (operand.isAbsolute)
    value = b.floatFunction({FloatFunction::Abs}, 32, value);
  return operand.isNegated ? b.floatFunction({FloatFunction::Neg}, 32, value) : value;
}

/// `R0.H0_H0` has its lower half in both places. Of two literals, the upper one is written first.
Halves nextHalves(Step &step, HalfType type) {
  Operand operand = step.next();
  if (operand.kind == Kind::Float) {
    if (!step.nextIs(Kind::Float))
      step.reject();
    return {step.bitsOf(step.next()), step.bitsOf(operand)};
  }
  StringRef parts = std::exchange(operand.suffix, "");
  if (!is_contained({"", "H0_H0", "H1_H1"}, parts))
    step.reject();
  Value *word = step.bitsOf(operand);
  Value *lower = widened(step.builder, operand, word, parts == "H1_H1", type);
  return {lower, parts.empty() ? widened(step.builder, operand, word, true, type) : lower};
}

void writeHalves(Step &step, const Operand &result, HalfType type,
                 function_ref<Value *(unsigned)> half) {
  Builder &b = step.builder;
  Value *lower = toHalf(b, half(0), type);
  step.write(result, b.CreateOr(lower, b.CreateShl(toHalf(b, half(1), type), 16)));
}

bool isZero(const Operand &operand) {
  return operand.kind == Kind::Register && operand.variable == variables::zero;
}

/// Nearly all half arithmetic is on data, and is not worth spelling out.
bool takesUnknown(const Step &step) {
  return any_of(drop_begin(step.instruction.operands), [&](const Operand &operand) {
    return operand.kind == Kind::Register && step.builder.originOf(step.get(operand.variable));
  });
}

/// `HFMA2 R3, -RZ, RZ, 0, 0` moves an integer, written as two halves.
void liftConstant(Step &step) {
  const Operand &result = step.next();
  step.next();
  step.next();
  uint64_t bits = 0;
  for (unsigned n = 0; n < 2; ++n) {
    APFloat half(APFloat::IEEEhalf());
    if (!step.nextIs(Kind::Float) ||
        errorToBool(
            half.convertFromString(step.next().text, APFloat::rmNearestTiesToEven).takeError()))
      return step.reject();
    bits = bits << 16 | half.bitcastToAPInt().getZExtValue();
  }
  step.write(result, step.builder.number(bits));
}

/// `HADD2.F32 R0, -RZ, R1.H0_H0` converts a half to a float.
void liftWiden(Step &step) {
  auto isNegativeZero = [](const Operand &it) { return isZero(it) && it.isNegated; };
  if (none_of(step.instruction.operands, isNegativeZero))
    return step.reject();
  const Operand &result = step.next();
  std::array operands{nextHalves(step, HalfType::Half), nextHalves(step, HalfType::Half)};
  step.write(result, operands[isNegativeZero(step.instruction.operands[1]) ? 1 : 0][0]);
}

/// A multiply-add of doubles, with its last bit set if it is not exact. Rounding that once more
/// gives what rounding the exact result would.
Value *multiplyAddToOdd(Builder &b, ArrayRef<Value *> operands) {
  Value *down = b.floatFunction({FloatFunction::Fma, RoundingMode::TowardNegative}, 64, operands);
  Value *up = b.floatFunction({FloatFunction::Fma, RoundingMode::TowardPositive}, 64, operands);
  return b.choose(b.CreateTrunc(down, b.getInt1Ty()), down, up);
}

/// Sums and products. Of two halves, a double holds them closely enough to round them rightly.
void liftArithmetic(Step &step) {
  Builder &b = step.builder;
  StringRef name = step.instruction.name;
  ArrayRef<Operand> operands = step.instruction.operands;
  step.has("MMA");
  if (operands.size() == 5 && isZero(operands[1]) && isZero(operands[2]))
    return liftConstant(step);
  if (name == "HADD2" && operands.size() > 1 && step.has("F32"))
    return liftWiden(step);
  if (operands.empty() || takesUnknown(step))
    return step.reject();
  HalfType type = pairTypeOf(step);
  const Operand &result = step.next();
  SmallVector<Halves, 3> inputs;
  for (unsigned n = 0; n < (name == "HFMA2" ? 3 : 2); ++n)
    inputs.push_back(nextHalves(step, type));
  writeHalves(step, result, type, [&](unsigned half) {
    SmallVector<Value *, 3> doubles;
    for (const Halves &input : inputs)
      doubles.push_back(b.floatFunction({FloatFunction::Resize}, 64, input[half]));
    return name == "HFMA2"
               ? multiplyAddToOdd(b, doubles)
               : b.floatFunction({name == "HADD2" ? FloatFunction::Add : FloatFunction::Mul}, 64,
                                 doubles);
  });
}

void liftHalfExtreme(Step &step) {
  Builder &b = step.builder;
  HalfType type = pairTypeOf(step);
  const Operand &result = step.next();
  Halves x = nextHalves(step, type), y = nextHalves(step, type);
  Value *isMin = step.predicate();
  writeHalves(step, result, type, [&](unsigned half) {
    return b.choose(isMin, b.floatFunction({FloatFunction::Min}, 32, {x[half], y[half]}),
                    b.floatFunction({FloatFunction::Max}, 32, {x[half], y[half]}));
  });
}

/// HSETP2 gives a result for each half.
void liftHalfCompare(Step &step) {
  HalfType type = pairTypeOf(step);
  const Operand &lower = step.next(), &upper = step.next();
  Halves x = nextHalves(step, type), y = nextHalves(step, type);
  Value *other = step.predicate();
  step.write(lower, combine(step, compareFloats(step, x[0], y[0]), other));
  step.write(upper, combine(step, compareFloats(step, x[1], y[1]), other));
}

/// `F2FP.F16.F32.PACK_AB R0, R1, R2` rounds R1 into the upper half, and R2 into the lower.
void liftPack(Step &step) {
  HalfType type = halfTypeOf(step).value_or(HalfType::Half);
  step.has("F32");
  if (!step.has("PACK_AB") || step.instruction.operands.empty() || takesUnknown(step))
    return step.reject();
  const Operand &result = step.next();
  std::array floats{step.real(32), step.real(32)};
  writeHalves(step, result, type, [&](unsigned half) { return floats[1 - half]; });
}

} // namespace

std::optional<HalfType> halfTypeOf(Step &step) {
  std::optional<unsigned> type = step.which({"F16", "BF16"});
  return type ? std::optional(static_cast<HalfType>(*type)) : std::nullopt;
}

Value *nextHalf(Step &step, HalfType type) {
  Operand operand = step.next();
  StringRef part = std::exchange(operand.suffix, "");
  if (operand.kind == Kind::Float || !is_contained({"", "H0", "H1"}, part))
    step.reject();
  return widened(step.builder, operand, step.bitsOf(operand), part == "H1", type);
}

Value *toHalf(Builder &builder, Value *value, HalfType type) {
  return builder.floatFunction(
      {type == HalfType::Half ? FloatFunction::ToHalf : FloatFunction::ToBfloat}, 32, value);
}

ArrayRef<Meaning> halfMeanings() {
  static constexpr Meaning meanings[] = {{"HFMA2", liftArithmetic},   {"HADD2", liftArithmetic},
                                         {"HMUL2", liftArithmetic},   {"HMNMX2", liftHalfExtreme},
                                         {"HSETP2", liftHalfCompare}, {"F2FP", liftPack}};
  return meanings;
}

} // namespace warplint::machine
