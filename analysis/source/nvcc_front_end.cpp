#include "analysis/source/nvcc_front_end.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warplint::engine {
namespace {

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

} // namespace

void followNvccFrontEnd(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    if (const Value *pointer = getLoadStorePointerOperand(&instruction))
      moveToEndOf(pointer, instruction);
    else if (auto *copy = dyn_cast<MemCpyInst>(&instruction))
      moveToEndOf(copy->getRawSource(), *copy);
  }
}

} // namespace warplint::engine
