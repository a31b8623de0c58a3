#include "analysis/machine/simplify.h"

#include "analysis/kernel/pass_runner.h"
#include "analysis/machine/idioms.h"
#include "analysis/machine/pairs.h"
#include "analysis/machine/spaces.h"
#include "analysis/machine/uniformity.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

using namespace llvm;

namespace warplint::machine {
namespace {

/// The blocks from which every way leads into a trap.
SmallPtrSet<BasicBlock *, 8> trappingBlocks(Function &function) {
  SmallPtrSet<BasicBlock *, 8> trapping;
  for (BasicBlock *block : post_order(&function))
    if (!isa<ReturnInst>(block->getTerminator()) &&
        all_of(successors(block), [&](BasicBlock *next) { return trapping.contains(next); }))
      trapping.insert(block);
  return trapping;
}

void dropIdleAnchors(Function &function) {
  for (llvm::Instruction &instruction : make_early_inc_range(instructions(function)))
    if (isa<CallInst>(instruction) && instruction.getType()->isVoidTy() &&
        instruction.getOperand(1) == ConstantInt::getFalse(function.getContext()))
      instruction.eraseFromParent();
}

/// Unlike LLVM's passes, it also drops cycles of phis, and shuffles.
void dropUnused(Function &function) {
  DenseSet<const Value *> used;
  std::vector<const llvm::Instruction *> work;
  for (const llvm::Instruction &instruction : instructions(function))
    if (instruction.getType()->isVoidTy())
      work.push_back(&instruction);
  while (!work.empty()) {
    const llvm::Instruction *instruction = work.back();
    work.pop_back();
    for (const Value *operand : instruction->operands())
      if (isa<llvm::Instruction>(operand) && used.insert(operand).second)
        work.push_back(cast<llvm::Instruction>(operand));
  }
  std::vector<llvm::Instruction *> unused;
  for (llvm::Instruction &instruction : instructions(function))
    if (!instruction.getType()->isVoidTy() && !used.contains(&instruction)) {
      instruction.dropAllReferences();
      unused.push_back(&instruction);
    }
  for (llvm::Instruction *instruction : unused)
    instruction->eraseFromParent();
}

/// `value` in the lanes in which `guard` holds, built at the builder's place.
Value *underGuard(Builder &builder, Value *value, Value *guard, unsigned depth = 0) {
  constexpr unsigned deepest = 4;
  if (auto *choice = dyn_cast<SelectInst>(value); choice && choice->getCondition() == guard)
    return choice->getTrueValue();
  if (depth == deepest || !isa<BinaryOperator, CastInst>(value))
    return value;
  auto *original = cast<llvm::Instruction>(value);
  SmallVector<Value *, 2> operands;
  for (Value *operand : original->operands())
    operands.push_back(underGuard(builder, operand, guard, depth + 1));
  if (equal(operands, original->operand_values()))
    return value;
  llvm::Instruction *copy = builder.Insert(original->clone());
  for (auto [number, operand] : enumerate(operands))
    copy->setOperand(number, operand);
  return copy;
}

/// A register that is set for a predicated access or jump may hold anything in the other lanes.
void narrowAddresses(Builder &builder) {
  for (BasicBlock &block : builder.function)
    for (PHINode &phi : block.phis())
      for (Use &value : phi.incoming_values()) {
        BasicBlock *way = phi.getIncomingBlock(value), *fork = way->getSinglePredecessor();
        const auto *branch = fork ? dyn_cast<BranchInst>(fork->getTerminator()) : nullptr;
        if (auto *choice = dyn_cast<SelectInst>(value);
            choice && branch && branch->isConditional() &&
            branch->getCondition() == choice->getCondition())
          value = branch->getSuccessor(0) == way ? choice->getTrueValue() : choice->getFalseValue();
      }
  for (llvm::Instruction &instruction : instructions(builder.function))
    if (isa<CallInst>(instruction) && instruction.getType()->isVoidTy() &&
        !isa<Constant>(instruction.getOperand(1))) {
      builder.SetInsertPoint(&instruction);
      instruction.setOperand(
          0, underGuard(builder, instruction.getOperand(0), instruction.getOperand(1)));
    }
}

/// Replaces what `rewrite` has another value for, until it has none.
void rewriteAll(Builder &builder, function_ref<Value *(llvm::Instruction &)> rewrite) {
  constexpr unsigned mostRounds = 8;
  ReversePostOrderTraversal<Function *> order(&builder.function);
  bool changed = true;
  for (unsigned round = 0; round < mostRounds && std::exchange(changed, false); ++round)
    for (BasicBlock *block : order)
      for (llvm::Instruction &instruction : make_early_inc_range(*block))
        if (Value *value = instruction.use_empty() ? nullptr : rewrite(instruction);
            value && value != &instruction) {
          instruction.replaceAllUsesWith(value);
          instruction.eraseFromParent();
          changed = true;
        }
  dropUnused(builder.function);
}

} // namespace

std::vector<WeakVH> cutOffTraps(Builder &builder) {
  Function &function = builder.function;
  SmallPtrSet<BasicBlock *, 8> trapping = trappingBlocks(function);
  std::vector<WeakVH> traps;
  auto addTrap = [&](BasicBlock &block, Value *condition, bool isTaken) {
    builder.SetInsertPoint(block.getTerminator());
    traps.emplace_back(builder.anchor(builder.number(0, 64),
                                      isTaken ? condition : builder.CreateNot(condition),
                                      builder.number(-1), nullptr));
  };
  if (trapping.contains(&function.getEntryBlock()))
    addTrap(function.getEntryBlock(), builder.getTrue(), true);
  for (BasicBlock &block : function) {
    auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!branch || !branch->isConditional() || trapping.contains(&block))
      continue;
    bool isTaken = trapping.contains(branch->getSuccessor(0));
    if (!isTaken && !trapping.contains(branch->getSuccessor(1)))
      continue;
    for (llvm::Instruction &instruction : block)
      if (engine::primitiveOf(&instruction) == engine::Primitive::Split &&
          instruction.getOperand(1) == branch->getCondition())
        instruction.replaceAllUsesWith(instruction.getOperand(0));
    addTrap(block, branch->getCondition(), isTaken);
    branch->setCondition(builder.getInt1(!isTaken));
  }
  for (BasicBlock &block : function)
    ConstantFoldTerminator(&block);
  EliminateUnreachableBlocks(function, nullptr, /*KeepOneInputPHIs=*/true);
  return traps;
}

bool simplify(Builder &builder, Parameters &parameters, function_ref<void()> adjust) {
  Function &function = builder.function;
  auto simplifyWith = [&](auto recover) {
    rewriteAll(builder, [&](llvm::Instruction &instruction) -> Value * {
      if (auto *phi = dyn_cast<PHINode>(&instruction))
        return phi->hasConstantValue();
      builder.SetInsertPoint(&instruction);
      Value *idiom = recover(builder, &instruction);
      return idiom ? idiom
                   : simplifyInstruction(&instruction,
                                         SimplifyQuery(function.getDataLayout()).getWithoutUndef());
    });
  };
  engine::PassRunner passes;
  dropUnused(function);
  simplifyWith(narrowShift);
  joinPairs(builder, parameters);
  dropUnused(function);
  passes.run(function, EarlyCSEPass());
  narrowAddresses(builder);
  if (resolveSpaces(builder)) {
    simplifyWith(narrowShift);
    dropIdleAnchors(function);
  }
  adjust();
  simplifyWith(recoverIdiom);

  ReversePostOrderTraversal<const Function *> order(&function);
  bool isReducible = !containsIrreducibleCFG<const BasicBlock *>(
      order, passes.functions.getResult<LoopAnalysis>(function));
  if (!isReducible)
    passes.run(function, FixIrreduciblePass());
  passes.run(function, LoopSimplifyPass(), LCSSAPass());
  dropUniformSplits(builder);
  simplifyWith(recoverIdiom);
  passes.run(function, LCSSAPass());
  return isReducible;
}

} // namespace warplint::machine
