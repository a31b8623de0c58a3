// The slice of a kernel that tells where each block stores.

#include "analysis/equivalence/builder.h"
#include "analysis/equivalence/prepare.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace warplint::equivalence {
namespace {

bool mayBeGlobal(const llvm::Value *pointer) {
  const llvm::Value *object = getUnderlyingObject(pointer, 32);
  return !isa<AllocaInst>(object) && object->getType()->getPointerAddressSpace() != sharedSpace;
}

void deleteIdleLoops(Function &kernel) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  for (Loop *loop : SmallVector<Loop *>(loops.begin(), loops.end()))
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
  SmallVector<Loop *, 4> all = loops.getLoopsInPreorder();
  for (Loop *loop : reverse(all)) {
    BasicBlock *exit = loop->getUniqueExitBlock();
    auto matters = [&](llvm::Instruction &instruction) {
      return instruction.mayHaveSideEffects() || any_of(instruction.users(), [&](User *user) {
               return !loop->contains(cast<llvm::Instruction>(user));
             });
    };
    if (exit && exit->phis().empty() && loop->isLoopSimplifyForm() &&
        none_of(loop->blocks(), [&](BasicBlock *block) { return any_of(*block, matters); }))
      deleteDeadLoop(loop, &dominators, nullptr, &loops);
  }
}

} // namespace

void keepOnlyAddresses(Prepared &prepared) {
  Function &kernel = *prepared.kernel;
  for (llvm::Instruction &instruction : instructions(kernel))
    if (auto *store = dyn_cast<StoreInst>(&instruction);
        store && mayBeGlobal(store->getPointerOperand()))
      store->setOperand(0, Constant::getNullValue(store->getValueOperand()->getType()));

  // What the remaining stores and the branches need may be read from a variable.
  SetVector<const llvm::Value *> needed;
  auto isRemovable = [&](const llvm::Instruction &instruction) {
    if (const llvm::Value *pointer = getLoadStorePointerOperand(&instruction))
      return isa<LoadInst>(instruction) || !mayBeGlobal(pointer);
    std::optional<Primitive> primitive =
        isa<CallInst>(instruction) ? primitiveOf(cast<CallInst>(instruction)) : std::nullopt;
    return primitive && primitive->op >= Op::StoreLater && primitive->op <= Op::Print;
  };
  for (llvm::Instruction &instruction : instructions(kernel))
    if (instruction.isTerminator() ||
        (instruction.mayHaveSideEffects() && !isRemovable(instruction)))
      needed.insert(&instruction);
  for (size_t next = 0; next < needed.size(); ++next)
    if (const auto *instruction = dyn_cast<llvm::Instruction>(needed[next])) {
      if (isa<LoadInst>(instruction) && !mayBeGlobal(instruction->getOperand(0)))
        return removeDeadCode(kernel);
      needed.insert_range(instruction->operand_values());
    }
  for (llvm::Instruction &instruction : make_early_inc_range(instructions(kernel)))
    if (!needed.contains(&instruction)) {
      if (!instruction.use_empty())
        instruction.replaceAllUsesWith(PoisonValue::get(instruction.getType()));
      instruction.eraseFromParent();
    }
  deleteIdleLoops(kernel);
  removeDeadCode(kernel);
}

} // namespace warplint::equivalence
