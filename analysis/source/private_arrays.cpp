#include "analysis/source/private_arrays.h"

#include "analysis/source/unroll.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// Up to this size, ptxas answers a read at a run-time index by selecting among registers.
constexpr uint64_t selectableBytes = 256;

constexpr unsigned mostUnrolledTrips = 1024;

/// Finds the addresses in private arrays that are constant once their loops are unrolled: those
/// that are computed, in whatever way, from the counters of short loops alone.
class Unrolled {
public:
  explicit Unrolled(const Analyses &analyses) : analyses(analyses) {}

  bool isConstant(const Value *value) {
    // A counter is computed from itself, so what is being visited is taken to be constant.
    SmallPtrSet<const Value *, 32> seen{value};
    SmallVector<const Value *> work{value};
    while (!work.empty()) {
      const Value *next = work.pop_back_val();
      if (isa<Constant, AllocaInst>(next) || constants.contains(next))
        continue;
      const auto *instruction = dyn_cast<Instruction>(next);
      SmallVector<const Value *, 4> inputs;
      if (!instruction || !addInputs(*instruction, inputs))
        return false;
      copy_if(inputs, std::back_inserter(work), [&](auto *it) { return seen.insert(it).second; });
    }
    constants.insert_range(seen);
    return true;
  }

private:
  /// Returns false if more than its inputs decides the instruction's value.
  bool addInputs(const Instruction &instruction, SmallVectorImpl<const Value *> &inputs) {
    append_range(inputs, instruction.operands());
    if (!isa<PHINode>(instruction))
      return !instruction.mayReadOrWriteMemory() &&
             (!isa<CallBase>(instruction) || !cast<CallBase>(instruction).arg_empty());
    const BasicBlock *block = instruction.getParent();
    if (const Loop *loop = analyses.loops.getLoopFor(block); loop && loop->getHeader() == block)
      return !isUnrollingForbidden(*loop) &&
             analyses.evolution.getSmallConstantMaxTripCount(loop) - 1 < mostUnrolledTrips;
    // Which value it takes is decided by the branches since its dominator.
    const BasicBlock *start = analyses.dominators[block]->getIDom()->getBlock();
    for (const BasicBlock *from : predecessors(block))
      for (const DomTreeNode *node = analyses.dominators[from];; node = node->getIDom()) {
        const auto *branch = dyn_cast<BranchInst>(node->getBlock()->getTerminator());
        if (branch && branch->isConditional())
          inputs.push_back(branch->getCondition());
        if (node->getBlock() == start)
          break;
      }
    return true;
  }

  const Analyses &analyses;
  DenseSet<const Value *> constants;
};

} // namespace

void dropArraysInRegisters(std::vector<IrSite> &sites, const Analyses &analyses) {
  MapVector<const AllocaInst *, std::vector<IrSite *>> arrays;
  for (IrSite &site : sites)
    if (const auto *array = dyn_cast_or_null<AllocaInst>(site.object))
      arrays[array].push_back(&site);
  SmallPtrSet<const Value *, 8> inRegisters;
  Unrolled unrolled(analyses);
  for (auto &[array, accesses] : arrays) {
    bool readsVary = false, writesVary = false;
    for (const IrSite *site : accesses) {
      bool &varies = site->op == Op::Load ? readsVary : writesVary;
      varies = varies || !site->address || !unrolled.isConstant(site->address);
    }
    std::optional<TypeSize> size = array->getAllocationSize(array->getDataLayout());
    bool isSmall = size && *size <= selectableBytes;
    if (!writesVary && (!readsVary || isSmall))
      inRegisters.insert(array);
  }
  std::erase_if(sites, [&](const IrSite &site) { return inRegisters.contains(site.object); });
}

} // namespace warplint::engine
