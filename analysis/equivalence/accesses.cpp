// The translation of addresses, loads, stores and atomics.

#include "analysis/equivalence/translator.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

using namespace llvm;

namespace warplint::equivalence {

Register Translator::translateAddress(const GetElementPtrInst &address) {
  Register result = registerOf(address.getPointerOperand());
  uint64_t offset = 0;
  for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
    const auto *fixed = dyn_cast<ConstantInt>(step.getOperand());
    if (step.isStruct())
      offset +=
          layout.getStructLayout(step.getStructType())->getElementOffset(fixed->getZExtValue());
    else if (fixed)
      offset += fixed->getSExtValue() * step.getSequentialElementStride(layout).getFixedValue();
    else {
      // An index extends its own sign.
      const llvm::Value *index = isa<SExtInst>(step.getOperand())
                                     ? cast<SExtInst>(step.getOperand())->getOperand(0)
                                     : step.getOperand();
      result = emit({.op = Op::Index,
                     .width = static_cast<uint8_t>(widthOf(index->getType())),
                     .a = result,
                     .b = registerOf(index),
                     .number = step.getSequentialElementStride(layout).getFixedValue()});
    }
  }
  return integer(Op::Add, 64, result, offset);
}

Site Translator::siteFor(const llvm::Value *pointer, Type *type, Align alignment, bool stores) {
  Site site{.bytes = static_cast<uint8_t>(layout.getTypeStoreSize(type)),
            .format = formatOf(type),
            .alignment = static_cast<uint32_t>(std::min(alignment, Align(256)).value()),
            .object = objectOf(getUnderlyingObject(pointer, 32))};
  site.recordBytes = site.bytes;
  for (const auto *step = dyn_cast<GEPOperator>(pointer); step;
       step = dyn_cast<GEPOperator>(step->getPointerOperand()))
    if (step->getSourceElementType()->isStructTy())
      site.recordBytes = layout.getTypeAllocSize(step->getSourceElementType());
  if (type->isPointerTy() || site.format != Format::Integer)
    site.role = {type->isPointerTy() ? Role::Kind::Pointer : Role::Kind::Real, site.format};
  if (stores && code.objects[site.object].space != Space::Local)
    code.granuleBits =
        std::min<unsigned>(code.granuleBits, std::countr_zero(site.bytes | site.alignment));
  return site;
}

/// A scalar that is less aligned than it is wide is moved in parts.
Translator::List Translator::translateAccess(const llvm::Instruction &instruction) {
  const llvm::Value *pointer = getLoadStorePointerOperand(&instruction);
  bool stores = isa<StoreInst>(instruction);
  // The first guess of a loop on `atomicCAS` races harmlessly.
  bool isGuess =
      !stores && !isa<Constant>(pointer) && any_of(pointer->users(), IsaPred<AtomicCmpXchgInst>);
  List values = stores ? listOf(instruction.getOperand(0)) : List();
  for (auto [index, scalar] : enumerate(scalarsOf(getLoadStoreType(&instruction), layout))) {
    auto [type, start] = scalar;
    Align alignment = commonAlignment(getLoadStoreAlignment(&instruction), start);
    unsigned bytes = layout.getTypeStoreSize(type),
             step = std::min<uint64_t>(bytes, alignment.value());
    for (unsigned offset = 0; offset < bytes; offset += step) {
      Type *partType =
          step == bytes ? type
                        : Type::getIntNTy(type->getContext(), 8 * std::min(step, bytes - offset));
      Site site = siteFor(pointer, partType, commonAlignment(alignment, offset), stores);
      site.isAtomic = instruction.isAtomic() || isGuess;
      site.isVolatile = instruction.isVolatile();
      Instruction at{.op = stores ? Op::Store : Op::Load,
                     .a = integer(Op::Add, 64, registerOf(pointer), start + offset),
                     .number = addSite(site)};
      if (stores) {
        at.b = step == bytes ? values[index]
                             : truncate(integer(Op::ShiftRight, 64, values[index], 8 * offset),
                                        8 * site.bytes);
        emitEffect(at);
      } else if (offset == 0) {
        values.push_back(widthOf(partType) % 8 == 0 ? emit(at)
                                                    : truncate(emit(at), widthOf(partType)));
      } else {
        values.back() = emit({.op = Op::Or,
                              .a = values.back(),
                              .b = integer(Op::ShiftLeft, 64, emit(at), 8 * offset)});
      }
    }
  }
  return stores ? List() : values;
}

Register Translator::atomic(AtomicOp op, const llvm::Value *pointer, Type *type, Register b,
                            Register c, bool isUsed) {
  Site site = siteFor(pointer, type, Align(layout.getTypeStoreSize(type)), true);
  site.isAtomic = true;
  Instruction at{.op = Op::Atomic,
                 .width = static_cast<uint8_t>(widthOf(type)),
                 .variant = static_cast<uint8_t>(op),
                 .format = site.format,
                 .result = isUsed ? fresh() : Register{},
                 .a = registerOf(pointer),
                 .b = b,
                 .c = c,
                 .number = addSite(site)};
  emitEffect(at);
  return at.result;
}

Translator::List Translator::translateAtomic(const llvm::Instruction &instruction) {
  const llvm::Value *pointer = instruction.getOperand(0);
  Type *type = instruction.getOperand(1)->getType();
  Register operand = registerOf(instruction.getOperand(1));
  auto width = static_cast<uint8_t>(widthOf(type));
  if (isa<AtomicCmpXchgInst>(instruction)) {
    Register old =
        atomic(AtomicOp::Swap, pointer, type, operand, registerOf(instruction.getOperand(2)), true);
    return {old, emit({.op = Op::Compare,
                       .width = width,
                       .variant = CmpInst::ICMP_EQ,
                       .a = old,
                       .b = operand})};
  }
  StringRef name = AtomicRMWInst::getOperationName(cast<AtomicRMWInst>(instruction).getOperation());
  if (name == "sub")
    operand = emit({.op = Op::Subtract, .width = width, .b = operand});
  std::optional<AtomicOp> op = atomicNamed(name == "sub"             ? "add"
                                           : name == "xchg"          ? "exch"
                                           : name.ends_with("_wrap") ? name.substr(1, 3)
                                                                     : name.ltrim('f'),
                                           true);
  if (!op || type->isVectorTy()) {
    lack = "the atomic '" + name.str() + "'";
    return {};
  }
  return {atomic(*op, pointer, type, operand, {}, !instruction.use_empty())};
}

} // namespace warplint::equivalence
