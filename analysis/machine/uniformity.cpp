#include "analysis/machine/uniformity.h"

#include "analysis/kernel/special_registers.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warplint::machine {
namespace {

using engine::Primitive;

bool differsByItself(const Builder &builder, const llvm::Instruction &instruction) {
  using Kind = engine::SpecialRegister::Kind;
  if (std::optional<engine::SpecialRegister> special = engine::specialRegisterOf(&instruction))
    return !is_contained({Kind::BlockDim, Kind::BlockIndex, Kind::GridDim}, special->kind);
  const Builder::Origin *origin = builder.originOf(&instruction);
  return origin && (origin->kind == Unknown::OwnData || origin->kind == Unknown::Anything);
}

/// Whether all lanes of a group get one value, whatever the operands.
bool isBroadcast(const llvm::Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return engine::primitiveOf(&instruction) == Primitive::Ballot ||
         engine::primitiveOf(&instruction) == Primitive::Reduce ||
         (call && call->getCalledFunction()->getName().contains("shfl.sync.idx") &&
          isa<Constant>(call->getArgOperand(2)) &&
          call->getArgOperand(3) == ConstantInt::get(call->getType(), 31));
}

/// The values that may differ between lanes.
DenseSet<const Value *> findDivergent(Builder &builder) {
  DenseSet<const Value *> divergent;
  std::vector<const llvm::Instruction *> work;
  auto add = [&](const llvm::Instruction &instruction) {
    if (!isBroadcast(instruction) && divergent.insert(&instruction).second)
      work.push_back(&instruction);
  };
  for (const llvm::Instruction &instruction : instructions(builder.function))
    if (differsByItself(builder, instruction))
      add(instruction);

  DominatorTree before(builder.function);
  PostDominatorTree after(builder.function);
  while (!work.empty()) {
    const llvm::Instruction *instruction = work.back();
    work.pop_back();
    for (const User *user : instruction->users())
      add(*cast<llvm::Instruction>(user));
    if (!instruction->isTerminator())
      continue;
    // Lanes that part here bring their own values to the joins that follow, up to the one that all
    // must pass. A join that only one way leads to, such as a loop's header, mixes nothing.
    const BasicBlock *fork = instruction->getParent();
    const DomTreeNode *end = after.getNode(fork)->getIDom();
    std::array<SmallSetVector<const BasicBlock *, 16>, 2> reached;
    for (auto [next, blocks] : zip(successors(fork), reached)) {
      blocks.insert(next);
      for (size_t done = 0; done < blocks.size(); ++done)
        if (blocks[done] != fork && (!end || blocks[done] != end->getBlock()))
          blocks.insert_range(successors(blocks[done]));
    }
    for (const BasicBlock *join : reached[0])
      if (reached[1].contains(join) && !before.dominates(join, fork))
        for_each(join->phis(), add);
  }
  return divergent;
}

} // namespace

void dropUniformSplits(Builder &builder) {
  auto isSplit = [](const llvm::Instruction &each) {
    return engine::primitiveOf(&each) == Primitive::Split;
  };
  if (none_of(instructions(builder.function), isSplit))
    return;
  DenseSet<const Value *> divergent = findDivergent(builder);
  for (llvm::Instruction &instruction : instructions(builder.function))
    if (isSplit(instruction) && !divergent.contains(instruction.getOperand(1)))
      instruction.replaceAllUsesWith(instruction.getOperand(0));
}

} // namespace warplint::machine
