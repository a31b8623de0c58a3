// The part of `Emitter` for floats.

#include "analysis/warp/emitter.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warplint::engine {
namespace {

std::optional<FloatFunction> floatFunctionOf(const Instruction &instruction) {
  using F = FloatFunction;
  static const std::map<unsigned, F> instructions{
      {Instruction::FAdd, F::Add},          {Instruction::FSub, F::Sub},
      {Instruction::FMul, F::Mul},          {Instruction::FDiv, F::Div},
      {Instruction::FRem, F::Rem},          {Instruction::FNeg, F::Neg},
      {Instruction::FPExt, F::Resize},      {Instruction::FPTrunc, F::Resize},
      {Instruction::SIToFP, F::FromSigned}, {Instruction::UIToFP, F::FromUnsigned},
      {Instruction::FPToSI, F::ToSigned},   {Instruction::FPToUI, F::ToUnsigned}};
  static const std::map<unsigned, F> intrinsics{
      {Intrinsic::minnum, F::Min},  {Intrinsic::maxnum, F::Max},
      {Intrinsic::fma, F::Fma},     {Intrinsic::fmuladd, F::MulAdd},
      {Intrinsic::fabs, F::Abs},    {Intrinsic::floor, F::Floor},
      {Intrinsic::ceil, F::Ceil},   {Intrinsic::trunc, F::Truncate},
      {Intrinsic::round, F::Round}, {Intrinsic::rint, F::RoundToEven},
      {Intrinsic::sqrt, F::Sqrt}};
  if (const auto *library = dyn_cast<CallInst>(&instruction))
    if (StringRef name = library->getCalledOperand()->getName(); name.consume_front("__nv_")) {
      name.consume_front("fast_");
      name.consume_back("f");
      return StringSwitch<std::optional<F>>(name)
          .Case("log2", F::Log2)
          .Case("exp2", F::Exp2)
          .Case("pow", F::Pow)
          .Default(std::nullopt);
    }
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call ? lookUp(intrinsics, call->getIntrinsicID())
              : lookUp(instructions, instruction.getOpcode());
}

const Instruction *asProduct(const Value *value) {
  const auto *product = dyn_cast<Instruction>(value);
  return product && product->getOpcode() == Instruction::FMul ? product : nullptr;
}

} // namespace

std::optional<Register> Emitter::ofFloat(const Instruction &instruction) {
  SmallVector<Register, 3> x;
  std::optional<FloatFunction> function = floatFunctionOf(instruction);
  if (!function && !isa<FCmpInst>(instruction))
    return std::nullopt;
  for (const Value *input : inputsOf(instruction))
    x.push_back(registerOf(input));
  x.resize(3);
  unsigned bits = bitsOf(instruction.getType()),
           from = bitsOf(instruction.getOperand(0)->getType());
  if (const auto *test = dyn_cast<FCmpInst>(&instruction))
    return add(Opcode::FloatCompare, 1, x[0], x[1], 0, test->getPredicate(), from);
  auto apply = [&](FloatFunction f, Register a, Register b = 0, Register c = 0) {
    FloatMode mode{.function = f,
                   .isApproximate = f >= FloatFunction::Log2 && f <= FloatFunction::Pow};
    return add(Opcode::Float, bits, a, b, c, std::bit_cast<uint32_t>(mode), from);
  };
  if (function == FloatFunction::Add || function == FloatFunction::Sub)
    for (unsigned side = 0; side < 2; ++side) {
      const Instruction *product = asProduct(instruction.getOperand(side));
      if (!product)
        continue;
      Register factor = registerOf(product->getOperand(0)), other = x[1 - side];
      if (function == FloatFunction::Sub)
        (side == 0 ? other : factor) = apply(FloatFunction::Neg, side == 0 ? other : factor);
      return apply(FloatFunction::MulAdd, factor, registerOf(product->getOperand(1)), other);
    }
  return apply(*function, x[0], x[1], x[2]);
}

} // namespace warplint::engine
