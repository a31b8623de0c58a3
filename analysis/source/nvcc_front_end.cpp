#include "analysis/source/nvcc_front_end.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr uint64_t widestVector = 16;
constexpr unsigned maxDepth = 10;

/// The part of the expression for `value` that stands on the latest line.
const DILocation *lastPartOf(const Value *value, const DILocalScope *scope, unsigned depth = 0) {
  const auto *part = dyn_cast<Instruction>(value);
  const DILocation *last =
      part && !isa<AllocaInst, PHINode>(part) ? part->getDebugLoc().get() : nullptr;
  if (!last || last->getScope() != scope || depth > maxDepth)
    return nullptr;
  for (const Value *operand : part->operands())
    if (const DILocation *other = lastPartOf(operand, scope, depth + 1);
        other && other->getLine() > last->getLine())
      last = other;
  return last;
}

/// In a statement of several lines, nvcc puts an access on the line where its address ends.
void moveToEndOf(const Value *pointer, Instruction &access) {
  const DILocation *own = access.getDebugLoc();
  const DILocation *last =
      own && isa<GetElementPtrInst>(pointer) ? lastPartOf(pointer, own->getScope()) : nullptr;
  if (last && last->getLine() != own->getLine())
    access.setDebugLoc(last);
}

/// Whether `pointer` is the address of an element of a declared array of scalars.
bool isInScalarArray(const Value *pointer) {
  const Value *object = getUnderlyingObject(pointer);
  const auto *global = dyn_cast<GlobalVariable>(object);
  const auto *local = dyn_cast<AllocaInst>(object);
  Type *type = global ? global->getValueType() : local ? local->getAllocatedType() : nullptr;
  if (!type || !type->isArrayTy())
    return false;
  while (type->isArrayTy())
    type = type->getArrayElementType();
  // `__half` and its kin wrap a scalar.
  return !type->isStructTy() || type->getStructNumElements() == 1;
}

/// To Clang, `*(float4 *)&tile[i]` is as aligned as an element of `tile`. nvcc believes the cast.
void alignStructCopy(MemCpyInst &copy) {
  const auto *length = dyn_cast<ConstantInt>(copy.getLength());
  if (!length || !copy.hasMetadata(LLVMContext::MD_tbaa_struct))
    return;
  bool isDestCast = isInScalarArray(copy.getRawDest());
  bool isSourceCast = isInScalarArray(copy.getRawSource());
  Align dest = copy.getDestAlign().valueOrOne(), source = copy.getSourceAlign().valueOrOne();
  if (isDestCast && isSourceCast && std::has_single_bit(length->getZExtValue()))
    dest = source = Align(std::min(length->getZExtValue(), widestVector));
  copy.setDestAlignment(isDestCast ? std::max(dest, source) : dest);
  copy.setSourceAlignment(isSourceCast ? std::max(dest, source) : source);
}

void alignScalar(Instruction &access, const Value *pointer) {
  Align natural = access.getDataLayout().getABITypeAlign(getLoadStoreType(&access));
  if (getLoadStoreAlignment(&access) < natural && isInScalarArray(pointer))
    setLoadStoreAlignment(&access, natural);
}

} // namespace

void followNvccFrontEnd(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    if (const Value *pointer = getLoadStorePointerOperand(&instruction)) {
      moveToEndOf(pointer, instruction);
      alignScalar(instruction, pointer);
    } else if (auto *copy = dyn_cast<MemCpyInst>(&instruction)) {
      moveToEndOf(copy->getRawSource(), *copy);
      alignStructCopy(*copy);
    }
  }
}

} // namespace warplint::engine
