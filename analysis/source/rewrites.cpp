#include "analysis/source/rewrites.h"

#include "analysis/kernel/objects.h"
#include "analysis/kernel/polynomial.h"
#include "analysis/report/names.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr StringLiteral pinnedLoad = "warplint.ldg.";

bool isAssembly(const Instruction &instruction, StringRef text) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->isInlineAsm() &&
         cast<InlineAsm>(call->getCalledOperand())->getAsmString().trim(" \t\n;") == text;
}

bool aborts(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return isAssembly(instruction, "trap") ||
         (callee && (callee->getName() == "__assertfail" || callee->getName() == "llvm.trap"));
}

} // namespace

void pinReadOnlyLoads(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || !load->hasMetadata(LLVMContext::MD_invariant_load) ||
        load->getPointerAddressSpace() == 0)
      continue;
    IRBuilder<> builder(load);
    Value *pointer = load->getPointerOperand();
    std::string name = pinnedLoad.str();
    raw_string_ostream(name) << *load->getType();
    CallInst *call =
        builder.CreateCall(function.getParent()->getOrInsertFunction(
                               name, load->getType(), pointer->getType(), builder.getInt64Ty()),
                           {pointer, builder.getInt64(load->getAlign().value())});
    call->setDoesNotAccessMemory();
    call->setDoesNotThrow();
    call->setConvergent();
    call->addFnAttr(Attribute::WillReturn);
    call->takeName(load);
    load->replaceAllUsesWith(call);
    load->eraseFromParent();
  }
}

void unpinReadOnlyLoads(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || !call->getCalledOperand()->getName().starts_with(pinnedLoad))
      continue;
    LoadInst *load = IRBuilder<>(call).CreateAlignedLoad(
        call->getType(), call->getArgOperand(0),
        Align(cast<ConstantInt>(call->getArgOperand(1))->getZExtValue()));
    load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load->getContext(), {}));
    load->takeName(call);
    call->replaceAllUsesWith(load);
    call->eraseFromParent();
  }
}

bool foldSpaceTests(Function &function) {
  bool changed = false;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *test = dyn_cast<IntrinsicInst>(&instruction);
    StringRef asked = test ? test->getCalledFunction()->getName() : "";
    if (!asked.consume_front("llvm.nvvm.isspacep."))
      continue;
    Pointee pointee = pointeeOf(test->getArgOperand(0));
    if (!pointee.object || pointee.isGeneric || pointee.isArgument || isa<LoadInst>(pointee.object))
      continue;
    // PTX says "const", and counts a block's shared memory to "shared.cluster" too.
    test->replaceAllUsesWith(ConstantInt::getBool(
        test->getType(), nameOf(pointee.space).starts_with(asked.split('.').first)));
    test->eraseFromParent();
    changed = true;
  }
  return changed;
}

Redundancy shareAddresses(Function &function, DominatorTree &dominators, LoopInfo &loops) {
  struct Address {
    std::vector<Value *> pointers;
    /// Around the latest store to it.
    const Loop *loop = nullptr;
  };
  Polynomials polynomials(function.getDataLayout(), /*respectWrapping=*/true);
  std::map<std::pair<int64_t, Terms>, Address> addresses;
  Redundancy found;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &access : *block) {
      Value *pointer = getLoadStorePointerOperand(&access);
      if (!pointer)
        continue;
      const Loop *loop = loops.getLoopFor(block);
      const Polynomial &form = polynomials.of(pointer);
      Address &address = addresses[{form.constant, form.terms}];
      found.hasInvariant |= loop && loop->isLoopInvariant(pointer);
      found.isPossible |= !address.pointers.empty() || found.hasInvariant;
      auto earlier = find_if(address.pointers, [&](Value *other) {
        return other->getType() == pointer->getType() && dominators.dominates(other, &access);
      });
      if (earlier == address.pointers.end())
        address.pointers.push_back(pointer);
      else
        access.setOperand(isa<StoreInst>(access) ? 1 : 0, *earlier);
      if (isa<StoreInst>(access))
        address.loop = loop;
      else if (address.loop && !address.loop->contains(block) && !access.isVolatile())
        found.loadsOfLoopResults.push_back(cast<LoadInst>(&access));
    }
  return found;
}

void ignoreAborts(Function &kernel) {
  SmallPtrSet<BasicBlock *, 8> aborting;
  for (BasicBlock &block : kernel)
    if (isa<UnreachableInst>(block.getTerminator()) || any_of(block, aborts))
      aborting.insert(&block);
  for (BasicBlock &block : kernel) {
    auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!branch || !branch->isConditional())
      continue;
    for (unsigned way = 0; way < 2; ++way)
      if (aborting.contains(branch->getSuccessor(way))) {
        branch->setCondition(ConstantInt::getBool(kernel.getContext(), way == 1));
        ConstantFoldTerminator(&block);
        break;
      }
  }
  removeUnreachableBlocks(kernel);
}

} // namespace warplint::engine
