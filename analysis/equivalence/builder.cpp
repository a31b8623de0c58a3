#include "analysis/equivalence/builder.h"

#include "analysis/equivalence/arithmetic.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace warplint::equivalence {

constexpr StringLiteral primitivePrefix = "warplint.";

std::optional<Primitive> primitiveOf(const CallBase &call) {
  if (!call.getCalledOperand()->getName().starts_with(primitivePrefix))
    return std::nullopt;
  return std::bit_cast<Primitive>(cast<ConstantInt>(call.getArgOperand(0))->getZExtValue());
}

StringRef textOf(const CallBase &primitive) {
  return primitive.getCalledOperand()->getName().split('|').second;
}

Format formatOf(const Type *type) {
  return type->isFloatTy()    ? Format::Float
         : type->isDoubleTy() ? Format::Double
         : type->isHalfTy()   ? Format::Half
         : type->isBFloatTy() ? Format::BFloat
                              : Format::Integer;
}

std::optional<RoundingMode> roundingNamed(StringRef name) {
  if (name == "rd" || name == "rm")
    return RoundingMode::TowardNegative;
  if (name == "ru" || name == "rp")
    return RoundingMode::TowardPositive;
  if (name == "rz")
    return RoundingMode::TowardZero;
  return name == "rn" ? std::optional(toNearest) : std::nullopt;
}

std::optional<AtomicOp> atomicNamed(StringRef name, bool isSigned) {
  return StringSwitch<std::optional<AtomicOp>>(name)
      .Case("exch", AtomicOp::Exchange)
      .Case("cas", AtomicOp::Swap)
      .Case("add", AtomicOp::Add)
      .Case("and", AtomicOp::And)
      .Case("or", AtomicOp::Or)
      .Case("xor", AtomicOp::Xor)
      .Case("max", isSigned ? AtomicOp::Max : AtomicOp::UnsignedMax)
      .Case("min", isSigned ? AtomicOp::Min : AtomicOp::UnsignedMin)
      .Case("umax", AtomicOp::UnsignedMax)
      .Case("umin", AtomicOp::UnsignedMin)
      .Case("inc", AtomicOp::Increment)
      .Case("dec", AtomicOp::Decrement)
      .Default(std::nullopt);
}

Ir Builder::call(Primitive primitive, Type *result, ArrayRef<Ir> operands, StringRef text) {
  Op op = primitive.op;
  bool isPure = op < Op::Load || op == Op::IsInSpace || op == Op::Special || op == Op::Parameter;
  std::string name;
  raw_string_ostream(name) << primitivePrefix << isPure << *result << '|' << text;
  FunctionCallee callee =
      GetInsertBlock()->getModule()->getOrInsertFunction(name, FunctionType::get(result, true));
  auto *declared = cast<Function>(callee.getCallee());
  declared->setDoesNotThrow();
  if (isPure) {
    declared->setDoesNotAccessMemory();
    declared->setWillReturn();
  }
  IrList arguments{getInt64(std::bit_cast<uint64_t>(primitive))};
  arguments.append(operands.begin(), operands.end());
  return CreateCall(callee, arguments);
}

Ir Builder::reinterpret(Ir value, Type *type) {
  if (value->getType() == type)
    return value;
  auto integerFor = [&](Type *other) {
    return getIntNTy(other->isPointerTy() ? 64 : other->getPrimitiveSizeInBits());
  };
  return CreateBitOrPointerCast(
      CreateZExtOrTrunc(CreateBitOrPointerCast(value, integerFor(value->getType())),
                        integerFor(type)),
      type);
}

Ir Builder::pack(ArrayRef<Ir> parts) {
  unsigned width = parts[0]->getType()->getPrimitiveSizeInBits();
  Type *type = getIntNTy(width * parts.size());
  Ir whole = reinterpret(parts[0], type);
  for (unsigned index = 1; index < parts.size(); ++index)
    whole = CreateOr(whole, CreateShl(reinterpret(parts[index], type), index * width));
  return whole;
}

Ir Builder::part(Ir whole, Type *type, unsigned index) {
  if (index != 0)
    whole = CreateLShr(reinterpret(whole, getIntNTy(whole->getType()->getPrimitiveSizeInBits())),
                       index * type->getPrimitiveSizeInBits());
  return reinterpret(whole, type);
}

Ir Builder::arithmetic(Op op, ArrayRef<Ir> operands, RoundingMode mode, uint32_t number) {
  return call({.op = op, .variant = static_cast<uint8_t>(mode), .number = number},
              operands[0]->getType(), operands);
}

Ir Builder::fusable(llvm::Instruction::BinaryOps opcode, Ir a, Ir b) {
  FastMathFlags flags;
  flags.setAllowContract();
  return CreateBinOpFMF(opcode, a, b, flags);
}

Ir Builder::convert(Ir value, Type *type, bool isSigned, RoundingMode mode) {
  if (value->getType() == type)
    return value;
  bool isOfInteger = type->isIntegerTy() || value->getType()->isIntegerTy();
  return call(
      {.op = Op::Convert, .variant = static_cast<uint8_t>(mode), .number = isSigned && isOfInteger},
      type, value);
}

Ir Builder::function(StringRef name, ArrayRef<Ir> operands, bool isApproximate) {
  Type *type = operands[0]->getType();
  if (name == "rsqrt" || name == "rcp")
    return arithmetic(
        Op::FloatDivide,
        {ConstantFP::get(type, 1), name == "rcp" ? operands[0] : function("sqrt", operands)},
        toNearest, isApproximate || name == "rsqrt" ? approximate : 0);
  const MathFunction *found =
      find_if(mathFunctions(), [&](const MathFunction &each) { return each.name == name; });
  if (found == mathFunctions().end())
    return nullptr;
  IrList converted;
  for (Ir operand : operands)
    converted.push_back(convert(operand, type));
  return call({.op = Op::Function,
               .variant = static_cast<uint8_t>(found - mathFunctions().begin()),
               .number = isApproximate},
              type, converted);
}

Ir Builder::roundToWhole(Ir value, RoundingMode mode) {
  return function(mode == toNearest                      ? "rint"
                  : mode == RoundingMode::TowardZero     ? "trunc"
                  : mode == RoundingMode::TowardNegative ? "floor"
                                                         : "ceil",
                  value);
}

Ir Builder::extreme(bool isMax, bool isSigned, Ir a, Ir b) {
  CmpInst::Predicate greater = !a->getType()->isIntegerTy() ? CmpInst::FCMP_OGT
                               : isSigned                   ? CmpInst::ICMP_SGT
                                                            : CmpInst::ICMP_UGT;
  return call(
      {Op::Extreme, static_cast<uint8_t>(isMax ? greater : CmpInst::getSwappedPredicate(greater))},
      a->getType(), {a, b});
}

Ir Builder::saturate(Ir value) {
  Type *type = value->getType();
  return extreme(false, true, extreme(true, true, value, ConstantFP::get(type, 0)),
                 ConstantFP::get(type, 1));
}

Ir Builder::absolute(Ir value) {
  if (!value->getType()->isIntegerTy())
    return function("fabs", value);
  return CreateSelect(CreateIsNeg(value), CreateNeg(value), value);
}

Ir Builder::permute(Ir low, Ir high, Ir selectors) {
  Ir all = pack({low, high});
  IrList bytes;
  for (unsigned index = 0; index < 4; ++index) {
    Ir selector = CreateLShr(selectors, 4 * index);
    Ir byte =
        CreateTrunc(CreateLShr(all, CreateZExt(CreateShl(CreateAnd(selector, 7), 3), getInt64Ty())),
                    getInt8Ty());
    bytes.push_back(CreateSelect(CreateIsNull(CreateAnd(selector, 8)), byte, CreateAShr(byte, 7)));
  }
  return pack(bytes);
}

/// `distance` is at most the width.
Ir Builder::funnelShift(bool isLeft, Ir low, Ir high, Ir distance) {
  Type *type = low->getType();
  Ir width = ConstantInt::get(type, type->getIntegerBitWidth());
  Ir right = isLeft ? CreateSub(width, distance) : distance;
  Ir joined = CreateOr(CreateLShr(low, right), CreateShl(high, CreateSub(width, right)));
  return CreateSelect(CreateIsNull(right), low,
                      CreateSelect(CreateICmpEQ(right, width), high, joined));
}

/// Its branch has no line, as it is not the user's to cover.
void Builder::when(Ir condition, function_ref<void()> emit) {
  llvm::Instruction *next = &*GetInsertPoint();
  BasicBlock *head = next->getParent();
  DebugLoc location = getCurrentDebugLocation();
  SetInsertPoint(SplitBlockAndInsertIfThen(condition, next->getIterator(), false));
  head->getTerminator()->setDebugLoc({});
  SetCurrentDebugLocation(location);
  emit();
  SetInsertPoint(next);
  SetCurrentDebugLocation(location);
}

Ir Builder::temporary(Type *type) {
  BasicBlock &entry = GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

} // namespace warplint::equivalence
