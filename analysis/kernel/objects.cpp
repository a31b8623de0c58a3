#include "analysis/kernel/objects.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// Whether an integer is an address to which other numbers were added.
bool holdsAddress(const Value *value, unsigned depth = 0) {
  const auto *op = dyn_cast<Operator>(value);
  if (!op || depth > 8)
    return false;
  if (op->getOpcode() == Instruction::PtrToInt)
    return true;
  bool passesOn = isa<CastInst, PHINode>(op) || op->getOpcode() == Instruction::Add ||
                  op->getOpcode() == Instruction::And || op->getOpcode() == Instruction::Xor ||
                  op->getOpcode() == Instruction::Or;
  return passesOn && any_of(op->operands(), [&](const Value *operand) {
           return holdsAddress(operand, depth + (isa<PHINode>(op) ? 4 : 1));
         });
}

/// Adds the values that `value` is derived from. Returns false for an object.
bool addOrigins(const Value *value, SmallVectorImpl<const Value *> &work) {
  const auto *op = dyn_cast<Operator>(value);
  if (!op)
    return false;
  if (isa<PHINode>(op)) {
    for (const Value *incoming : reverse(op->operands()))
      work.push_back(incoming);
  } else if (isa<SelectInst>(op)) {
    work.append({op->getOperand(2), op->getOperand(1)});
  } else if (isa<GEPOperator, FreezeInst>(op) || Instruction::isCast(op->getOpcode())) {
    work.push_back(op->getOperand(0));
  } else if (const auto *call = dyn_cast<IntrinsicInst>(op);
             call && call->getIntrinsicID() == Intrinsic::ptrmask) {
    work.push_back(call->getArgOperand(0));
  } else if (Instruction::isBinaryOp(op->getOpcode())) {
    work.push_back(
        op->getOperand(holdsAddress(op->getOperand(1)) && op->getOpcode() != Instruction::Sub));
  } else {
    return false;
  }
  return true;
}

Space spaceOf(const Value *object) {
  if (isa<AllocaInst>(object))
    return Space::Local;
  unsigned number =
      object->getType()->isPointerTy() ? object->getType()->getPointerAddressSpace() : 0;
  return number == sharedAddressSpace     ? Space::Shared
         : number == constantAddressSpace ? Space::Constant
                                          : Space::Global;
}

} // namespace

Pointee pointeeOf(const Value *address) {
  Pointee pointee;
  SmallVector<const Value *, 8> work{address};
  SmallPtrSet<const Value *, 8> seen;
  while (!work.empty()) {
    const Value *value = work.pop_back_val();
    if (!seen.insert(value).second || addOrigins(value, work) || isa<ConstantData>(value))
      continue;
    if (pointee.object) {
      pointee.isAmbiguous = true;
      pointee.isGeneric |= spaceOf(value) != pointee.space;
      continue;
    }
    const auto *argument = dyn_cast<llvm::Argument>(value);
    pointee = {value, spaceOf(value), argument && argument->hasByValAttr()};
  }
  return pointee;
}

DenseMap<const Value *, std::pair<uint64_t, uint64_t>>
layOutSharedArrays(ArrayRef<const Value *> arrays) {
  DenseMap<const Value *, std::pair<uint64_t, uint64_t>> ranges;
  for (const Value *array : arrays)
    if (isa_and_nonnull<GlobalVariable>(array))
      ranges[array] = {0, INT32_MAX};
  if (ranges.size() < 2)
    return ranges;
  const Module &module = *cast<GlobalVariable>(ranges.begin()->first)->getParent();
  uint64_t end = 0;
  for (const GlobalVariable &array : module.globals())
    if (ranges.contains(&array) && !array.isDeclaration()) {
      uint64_t start = alignTo(end, array.getAlign().valueOrOne());
      end = start + module.getDataLayout().getTypeAllocSize(array.getValueType());
      ranges[&array] = {start, end};
    }
  for (auto &[array, range] : ranges)
    if (cast<GlobalVariable>(array)->isDeclaration())
      range.first = alignTo(end, 16);
  return ranges;
}

} // namespace warplint::engine
