#include "analysis/kernel/array_uses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// The text of inline PTX, or the name of the callee.
StringRef instructionOf(const CallInst &call) {
  const auto *ptx = dyn_cast<InlineAsm>(call.getCalledOperand());
  return ptx ? StringRef(ptx->getAsmString()) : call.getCalledOperand()->getName();
}

/// The length of a bulk copy follows its two addresses.
void addCopy(const CallInst &copy, BulkUses &uses) {
  const auto *length = copy.arg_size() > 2 ? dyn_cast<ConstantInt>(copy.getArgOperand(2)) : nullptr;
  if (length)
    uses.bytes = std::max(uses.bytes, length->getLimitedValue());
  else
    uses.isUnbounded = true;
}

} // namespace

bool ignoresRows(const Expression &written) {
  const ArrayShape &array = written.array();
  if (array.dimensions < 2 || !written.address)
    return false;
  const DataLayout &layout = cast<GlobalVariable>(written.object)->getDataLayout();
  const Value *pointer = written.address->stripPointerCasts();
  while (const auto *step = dyn_cast<GEPOperator>(pointer)) {
    for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index)
      if (!isa<Constant>(index.getOperand()) &&
          layout.getTypeAllocSize(index.getIndexedType()) >= array.rowLength * array.elementBytes)
        return false;
    pointer = step->getPointerOperand()->stripPointerCasts();
  }
  return pointer == written.object;
}

BulkUses bulkUsesOf(const Expression &written) {
  BulkUses uses;
  const auto *access = dyn_cast_or_null<Instruction>(written.address);
  if (!access || !written.object)
    return uses;
  SetVector<const Value *> derived;
  derived.insert(written.object);
  for (size_t next = 0; next < derived.size(); ++next)
    for (const User *user : derived[next]->users()) {
      const auto *instruction = dyn_cast<Instruction>(user);
      if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, CmpInst>(user) ||
          (instruction && instruction->getFunction() != access->getFunction()))
        continue;
      const auto *call = dyn_cast<CallInst>(user);
      StringRef text = call ? instructionOf(*call) : "";
      if (text.contains("bulk.tensor") || text.contains("wgmma") || text.contains("tcgen05"))
        uses.isUnbounded = true;
      else if (text.contains("async.bulk"))
        addCopy(*call, uses);
      else if (!call || text.contains("cvt") || call->doesNotAccessMemory())
        derived.insert(user);
    }
  return uses;
}

} // namespace warplint::engine
