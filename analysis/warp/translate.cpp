#include "analysis/warp/translate.h"

#include "analysis/warp/emitter.h"
#include "analysis/warp/flow.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// The instructions that the sites depend on, by their operands or through branches.
class Slice {
public:
  Slice(ArrayRef<Site> sites, const Flow &flow) : flow(flow) {
    for (const Site &site : sites)
      if (site.address) {
        addBlock(site.at->getParent());
        add(site.address);
        add(site.predicate);
        add(site.destination);
        add(site.length);
        add(site.group);
      }
    for (const Block &block : flow.blocks)
      if (!flow.canEnd(block.origin))
        add(block.origin->getTerminator());
    while (!work.empty()) {
      const Instruction *instruction = work.pop_back_val();
      addBlock(instruction->getParent());
      for (const Value *input : Emitter::inputsOf(*instruction))
        add(input);
      if (isa<PHINode>(instruction)) {
        const Block &block = flow.blocks[flow.numberOf(instruction->getParent())];
        addBranches(block.selectors);
        addBranches(block.exitDeciders);
      }
    }
  }

  bool contains(const Value &value) const { return needed.contains(&value); }

private:
  void add(const Value *value) {
    if (const auto *instruction = dyn_cast_or_null<Instruction>(value))
      if (needed.insert(instruction).second)
        work.push_back(instruction);
  }

  void addBranches(ArrayRef<unsigned> numbers) {
    for (unsigned number : numbers)
      add(flow.blocks[number].origin->getTerminator());
  }

  void addBlock(const BasicBlock *block) {
    if (needed.insert(block).second)
      addBranches(flow.blocks[flow.numberOf(block)].controllers);
  }

  const Flow &flow;
  DenseSet<const Value *> needed;
  SmallVector<const Instruction *> work;
};

void addComparisons(const Value *condition, DenseSet<const Value *> &tests) {
  const auto *instruction = dyn_cast<Instruction>(condition);
  if (!instruction || !instruction->getType()->isIntegerTy(1) || !tests.insert(instruction).second)
    return;
  if (isa<BinaryOperator, SelectInst, FreezeInst, PHINode>(instruction))
    for (const Value *operand : instruction->operands())
      addComparisons(operand, tests);
}

} // namespace

Code translate(const Kernel &kernel, ArrayRef<Site> sites) {
  Flow flow(*kernel.function);
  Slice slice(sites, flow);
  Code code{.blocks = flow.blocks};
  code.copyOperands.resize(sites.size());
  Emitter emitter(code, kernel);

  DenseMap<const Instruction *, SmallVector<unsigned, 1>> sitesAt;
  for (auto [number, site] : enumerate(sites)) {
    code.siteBlocks.push_back(flow.numberOf(site.at->getParent()));
    if (site.address)
      sitesAt[site.at].push_back(number);
  }
  DenseSet<const Value *> exitTests;
  for (Block &block : code.blocks) {
    if (flow.leavesLoop(block.origin))
      addComparisons(block.origin->getTerminator()->getOperand(0), exitTests);
    for (const PHINode &phi : block.origin->phis())
      if (unsigned bits = Emitter::bitsOf(phi.getType()); slice.contains(phi))
        block.phis.push_back({emitter.addPhi(&phi), bits != 0 ? bits : 64});
  }

  for (Block &block : code.blocks) {
    emitter.moveTo(block);

    for (const Instruction &instruction :
         make_range(block.origin->getFirstNonPHIIt(), block.origin->end())) {
      if (auto here = sitesAt.find(&instruction); here != sitesAt.end())
        for (unsigned number : here->second)
          emitter.emitAccess(number, sites[number]);
      if (slice.contains(instruction) && !instruction.isTerminator())
        emitter.emit(instruction, exitTests.contains(&instruction));
    }

    SmallVector<const BasicBlock *, 2> targets(successors(block.origin));
    const auto *branch = dyn_cast<BranchInst>(block.origin->getTerminator());
    // Nothing that matters depends on a branch outside the slice, so any way out will do.
    if (targets.size() > 1 && (!branch || !slice.contains(*branch)))
      targets.assign(1, flow.wayOut(block.origin));
    else if (targets.size() > 1)
      block.condition = emitter.registerOf(branch->getCondition());
    for (const BasicBlock *target : targets) {
      Edge edge{flow.numberOf(target), flow.sharedDepth(block.origin, target)};
      assert(edge.target > flow.numberOf(block.origin) || code.blocks[edge.target].loopEnd != 0);
      for (const PHINode &phi : target->phis())
        if (slice.contains(phi))
          edge.copies.push_back({emitter.registerOf(&phi),
                                 emitter.registerOf(phi.getIncomingValueForBlock(block.origin))});
      block.edges.push_back(std::move(edge));
    }
  }
  std::vector<Operation> &first = code.blocks[0].operations;
  first.insert(first.begin(), emitter.prologue.begin(), emitter.prologue.end());
  return code;
}

} // namespace warplint::engine
