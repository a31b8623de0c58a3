// The translation of the instructions that compute or call.

#include "analysis/equivalence/translator.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warplint::equivalence {
namespace {

using Opcodes = llvm::Instruction;

constexpr auto nearest = static_cast<uint8_t>(toNearest);

/// The operation, and whether it is signed.
std::optional<std::pair<Op, bool>> integerOp(unsigned opcode) {
  static constexpr std::tuple<unsigned, Op, bool> table[] = {
      {Opcodes::Add, Op::Add, false},        {Opcodes::Sub, Op::Subtract, false},
      {Opcodes::Mul, Op::Multiply, false},   {Opcodes::And, Op::And, false},
      {Opcodes::Or, Op::Or, false},          {Opcodes::Xor, Op::Xor, false},
      {Opcodes::UDiv, Op::Divide, false},    {Opcodes::SDiv, Op::Divide, true},
      {Opcodes::URem, Op::Remainder, false}, {Opcodes::SRem, Op::Remainder, true},
      {Opcodes::Shl, Op::ShiftLeft, false},  {Opcodes::LShr, Op::ShiftRight, false},
      {Opcodes::AShr, Op::ShiftRight, true}};
  for (auto [each, op, isSigned] : table)
    if (each == opcode)
      return std::pair(op, isSigned);
  return std::nullopt;
}

bool isFusableProduct(const llvm::Value *value) {
  if (const auto *negation = dyn_cast<UnaryOperator>(value))
    value = negation->getOperand(0);
  const auto *product = dyn_cast<BinaryOperator>(value);
  return product && product->getOpcode() == Opcodes::FMul && product->hasAllowContract();
}

} // namespace

Register Translator::integer(Op op, unsigned width, Register a, uint64_t b) {
  return b == 0 ? a
                : emit({.op = op, .width = static_cast<uint8_t>(width), .a = a, .b = constant(b)});
}

Register Translator::truncate(Register value, unsigned width) {
  return emit({.op = Op::And, .variant = 1, .a = value, .b = constant(maskOf(width))});
}

/// The element `index` of an instruction that works on each element by itself.
Register Translator::translateScalar(const llvm::Instruction &instruction, unsigned index) {
  Type *type = instruction.getType()->getScalarType(),
       *from = instruction.getOperand(0)->getType()->getScalarType();
  auto operand = [&](unsigned number) -> Register {
    if (number >= instruction.getNumOperands())
      return {};
    List list = listOf(instruction.getOperand(number));
    return list[list.size() == 1 ? 0 : index];
  };
  unsigned opcode = instruction.getOpcode();
  Instruction at{.width = static_cast<uint8_t>(widthOf(type)),
                 .format = formatOf(type),
                 .a = operand(0),
                 .b = operand(1),
                 .c = operand(2)};
  if (auto known = integerOp(opcode)) {
    std::tie(at.op, at.variant) = *known;
    at.number = at.op <= Op::Multiply && instruction.hasNoSignedWrap();
    return emit(at);
  }
  switch (opcode) {
  case Opcodes::FSub:
    at.b = emit({.op = Op::Negate, .format = at.format, .a = at.b});
    [[fallthrough]];
  case Opcodes::FAdd:
    if (instruction.hasAllowContract())
      at.number = isFusableProduct(instruction.getOperand(0)) +
                  2 * isFusableProduct(instruction.getOperand(1));
    [[fallthrough]];
  case Opcodes::FMul:
  case Opcodes::FDiv:
    at.op = opcode == Opcodes::FMul   ? Op::FloatMultiply
            : opcode == Opcodes::FDiv ? Op::FloatDivide
                                      : Op::FloatAdd;
    at.variant = nearest;
    return emit(at);
  case Opcodes::FNeg:
    at.op = Op::Negate;
    return emit(at);
  case Opcodes::ICmp:
  case Opcodes::FCmp:
    return emit({.op = Op::Compare,
                 .width = static_cast<uint8_t>(widthOf(from)),
                 .variant = static_cast<uint8_t>(cast<CmpInst>(instruction).getPredicate()),
                 .format = formatOf(from),
                 .a = at.a,
                 .b = at.b});
  case Opcodes::Select:
    return emit({.op = Op::Select, .a = at.a, .b = at.b, .c = at.c});
  case Opcodes::SExt:
    at.op = Op::SignExtend;
    at.number = widthOf(from);
    return emit(at);
  case Opcodes::FPExt:
  case Opcodes::FPTrunc:
  case Opcodes::SIToFP:
  case Opcodes::UIToFP:
  case Opcodes::FPToSI:
  case Opcodes::FPToUI:
    at.op = Op::Convert;
    at.source = formatOf(from);
    at.width = widthOf(type->isIntegerTy() ? type : from);
    at.variant = type->isIntegerTy() ? static_cast<uint8_t>(RoundingMode::TowardZero) : nearest;
    at.number = opcode == Opcodes::SIToFP || opcode == Opcodes::FPToSI;
    return emit(at);
  default:
    if (!isa<CastInst, FreezeInst>(instruction))
      lack = std::string("the instruction '") + instruction.getOpcodeName() + "'";
    return at.width < widthOf(from) ? truncate(at.a, at.width) : at.a;
  }
}

/// The instructions that take vectors and structs apart, or put them together.
Translator::List Translator::translateAggregate(const llvm::Instruction &instruction) {
  List whole = listOf(instruction.getOperand(0)), result;
  Type *type = instruction.getOperand(0)->getType();
  if (isa<BitCastInst>(instruction)) {
    unsigned from = widthOf(type->getScalarType()),
             to = widthOf(instruction.getType()->getScalarType());
    for (unsigned first = 0; first < widthOf(type); first += to) {
      Register part =
          to < from ? truncate(integer(Op::ShiftRight, from, whole[first / from], first % from), to)
                    : whole[first / from];
      for (unsigned bit = from; bit < to; bit += from)
        part = emit({.op = Op::Or,
                     .a = part,
                     .b = integer(Op::ShiftLeft, to, whole[(first + bit) / from], bit)});
      result.push_back(part);
    }
    return result;
  }
  if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    whole.append(listOf(instruction.getOperand(1)));
    for (int index : shuffle->getShuffleMask())
      result.push_back(whole[std::max(index, 0)]);
    return result;
  }
  size_t first = 0;
  if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
    const auto *index =
        dyn_cast<ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
    if (!index || index->uge(whole.size()))
      lack = "a computed index into a vector";
    else
      first = index->getZExtValue();
  } else {
    const auto *extract = dyn_cast<ExtractValueInst>(&instruction);
    for (unsigned index :
         extract ? extract->getIndices() : cast<InsertValueInst>(instruction).getIndices()) {
      for (unsigned earlier = 0; earlier < index; ++earlier)
        first += scalarsOf(ExtractValueInst::getIndexedType(type, earlier), layout).size();
      type = ExtractValueInst::getIndexedType(type, index);
    }
  }
  if (isa<ExtractElementInst, ExtractValueInst>(instruction))
    return List(ArrayRef(whole).slice(first, scalarsOf(instruction.getType(), layout).size()));
  copy(listOf(instruction.getOperand(1)), whole.begin() + first);
  return whole;
}

Translator::List Translator::translateCall(const CallInst &call) {
  std::optional<Primitive> primitive = primitiveOf(call);
  if (!primitive) {
    if (const auto *hint = dyn_cast<IntrinsicInst>(&call);
        !hint || !hint->isAssumeLikeIntrinsic() || !call.use_empty())
      lack = call.isIndirectCall()
                 ? "a call through a pointer"
                 : "so deep a call of '" + demangle(call.getCalledOperand()->getName()) + "'";
    return {};
  }
  if (primitive->op == Op::Parameter)
    return {parameter(call, *primitive)};
  auto operand = [&](unsigned index) {
    return index < call.arg_size() ? registerOf(call.getArgOperand(index)) : Register{};
  };
  auto typeOf = [&](unsigned index) {
    return index < call.arg_size() ? call.getArgOperand(index)->getType()
                                   : Type::getInt64Ty(call.getContext());
  };
  Type *type = !call.getType()->isVoidTy() ? call.getType()
                                           : typeOf(call.arg_size() > 1 ? call.arg_size() - 1 : 1);
  Instruction at{.op = primitive->op,
                 .width = static_cast<uint8_t>(widthOf(type)),
                 .variant = primitive->variant,
                 .format = std::max(primitive->format, formatOf(type)),
                 .source = std::max(primitive->source, formatOf(typeOf(1))),
                 .a = operand(1),
                 .b = operand(2),
                 .c = operand(3),
                 .number = primitive->number};
  if (at.op == Op::Atomic)
    return {atomic(static_cast<AtomicOp>(at.variant), call.getArgOperand(1), type, at.b, at.c,
                   !call.use_empty())};
  if (at.op == Op::Convert && at.source == Format::Integer)
    at.width = widthOf(typeOf(1));
  else if (at.op == Op::Shuffle)
    at.format = Format::Integer;
  else if (at.op == Op::StoreLater)
    at.number = addSite(siteFor(call.getArgOperand(1), type, Align(primitive->number), true));
  else if (at.op == Op::Opaque || at.op >= Op::Trap)
    at.number = addSite({.text = textOf(call).str()});
  if (!call.getType()->isVoidTy())
    return {emit(at)};
  emitEffect(at);
  return {};
}

Translator::List Translator::translate(const llvm::Instruction &instruction) {
  auto isTooWide = [](const Type *type) { return type->getScalarSizeInBits() > 64; };
  if (isTooWide(instruction.getType()) ||
      any_of(instruction.operand_values(),
             [&](const llvm::Value *value) { return isTooWide(value->getType()); })) {
    lack = "numbers of more than 64 bits";
    return {};
  }
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return translateCall(*call);
  if (isa<AllocaInst>(instruction))
    return {constant(uint64_t{objectOf(&instruction)} << windowBits)};
  if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction))
    return {translateAddress(*address)};
  if (isa<LoadInst, StoreInst>(instruction))
    return translateAccess(instruction);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return translateAtomic(instruction);
  if (isa<BitCastInst, ShuffleVectorInst, ExtractElementInst, InsertElementInst, ExtractValueInst,
          InsertValueInst>(instruction))
    return translateAggregate(instruction);
  List results;
  if (isa<FenceInst>(instruction))
    emitEffect({Op::Fence});
  for (size_t count = scalarsOf(instruction.getType(), layout).size(); results.size() < count;)
    results.push_back(translateScalar(instruction, results.size()));
  return results;
}

} // namespace warplint::equivalence
