// The interpreter lets parted lanes meet again as early as they can. A GPU does so only where ptxas
// has placed a barrier for them. It surely has at the end of a region with one way in and one way
// out. Every other join is loose.

#include "analysis/source/joins.h"

#include "analysis/source/conditions.h"
#include "analysis/source/objects.h"
#include "analysis/source/unroll.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

namespace warplint::engine {
namespace {

using namespace llvm;

/// ptxas makes a call of a division of 64 bits.
bool isCall(const Instruction &instruction) {
  return instruction.isIntDivRem() && instruction.getType()->isIntegerTy(64) &&
         !isa<Constant>(instruction.getOperand(1));
}

class JoinFinder {
public:
  JoinFinder(const Analyses &analyses, const Notes &notes)
      : analyses(analyses), notes(notes), after(analyses.function), order(&analyses.function) {
    for (const BasicBlock *block : order) {
      positions.try_emplace(block, positions.size());
      if (auto barrier = find_if(*block, isBarrier); barrier != block->end())
        barriers[block] = &*barrier;
      for (const Instruction *test : testsOf(*block))
        askers[subjectOf(test)].push_back(block);
      if (any_of(*block, isCall))
        calling.push_back(block);
      if (any_of(*block, IsaPred<AtomicRMWInst, AtomicCmpXchgInst>) && loopOf(block))
        locking.push_back(loopOf(block)->getHeader());
    }
    sort(locking, [&](const auto *a, const auto *b) { return positions.at(a) < positions.at(b); });
  }

  void find(CompiledKernel &kernel) {
    for (const BasicBlock *block : order) {
      classify(*block, kernel);
      followEithers(*block);
    }
    for (bool changed = true; changed;) {
      changed = false;
      for (const BasicBlock *block : order) {
        JoinSet joins = arriving(*block) | kernel.looseJoins.lookup(block);
        changed |= std::exchange(open[block], joins) != joins;
      }
    }
    for (Site &site : kernel.sites) {
      const BasicBlock *block = site.at->getParent();
      // Around a call, ptxas may place no barrier at all, and lanes that part anywhere stay apart.
      if (notes.callsFunction)
        site.looseJoins = ~JoinSet{0};
      else if (!barriers.contains(block) || site.at->comesBefore(barriers.at(block)))
        site.looseJoins = open.lookup(block);
      if (auto reason = guesses.find(block); reason != guesses.end()) {
        site.addGuess(reason->second);
        site.mayLoseLine |= site.op == Op::Atomic;
      }
    }
  }

private:
  const Loop *loopOf(const BasicBlock *block) const { return analyses.loops.getLoopFor(block); }
  const BasicBlock *dominatorOf(const BasicBlock &block) const {
    const DomTreeNode *above = analyses.dominators.getNode(&block)->getIDom();
    return above ? above->getBlock() : nullptr;
  }

  /// Where the lanes that meet at a block were last all together. Null if none meet there.
  const BasicBlock *partingOf(const BasicBlock &block) const {
    const BasicBlock *parted = dominatorOf(block);
    bool isJoin = block.hasNPredecessorsOrMore(2) && !analyses.loops.isLoopHeader(&block);
    for (const Loop *left = parted ? loopOf(parted) : nullptr; left && !left->contains(&block);
         left = left->getParentLoop()) {
      parted = left->getHeader();
      isJoin = true;
    }
    return isJoin ? parted : nullptr;
  }

  /// Whether every lane that passes `parted` comes to `join`, in the same iteration.
  bool closes(const BasicBlock &join, const BasicBlock &parted) const {
    const Loop *loop = loopOf(&join);
    return after.dominates(&join, &parted) &&
           (!loop || !loop->contains(&parted) ||
            analyses.dominators.dominates(&join, loop->getLoopLatch()) ||
            !reachesAround(parted, join, *loop));
  }

  static bool reachesAround(const BasicBlock &from, const BasicBlock &join, const Loop &loop) {
    SmallVector<const BasicBlock *> work{&from};
    SmallPtrSet<const BasicBlock *, 16> seen{&from, &join};
    while (!work.empty())
      for (const BasicBlock *next : successors(work.pop_back_val())) {
        if (next == loop.getHeader())
          return true;
        if (loop.contains(next) && seen.insert(next).second)
          work.push_back(next);
      }
    return false;
  }

  /// Those of `blocks`, which are in order, that lie from `parted` up to `join` in that order.
  ArrayRef<const BasicBlock *> between(ArrayRef<const BasicBlock *> blocks,
                                       const BasicBlock &parted, const BasicBlock &join) const {
    auto from = [&](const BasicBlock &bound) {
      return partition_point(blocks, [&](const BasicBlock *block) {
        return positions.at(block) < positions.at(&bound);
      });
    };
    return {from(parted), from(join)};
  }

  /// ptxas lets lanes go ahead of others that are in a call, or that may be waiting for a lock in a
  /// loop with an atomic.
  bool mayOvertake(const BasicBlock &join, const BasicBlock &parted) const {
    auto isOnTheWay = [&](const BasicBlock *block) {
      return analyses.dominators.dominates(&parted, block);
    };
    const Loop *left =
        loopOf(&parted) && !loopOf(&parted)->contains(&join) ? loopOf(&parted) : nullptr;
    if (left &&
        any_of(left->blocks(), [&](const BasicBlock *block) { return any_of(*block, isCall); }))
      return true;
    return any_of(between(calling, parted, join),
                  [&](const BasicBlock *block) { return block != &parted && isOnTheWay(block); }) ||
           any_of(between(locking, parted, join), [&](const BasicBlock *header) {
             return !loopOf(header)->contains(&join) && isOnTheWay(header);
           });
  }

  /// Whether the join's own branch is decided for the lanes of some way in. A compiler then gives
  /// that way a copy of the block.
  bool mayBeThreaded(const BasicBlock &join, const BasicBlock &parted) const {
    return !barriers.contains(&join) && any_of(testsOf(join), [&](const Instruction *test) {
      const auto *phi = dyn_cast<PHINode>(subjectOf(test));
      if (phi && phi->getParent() == &join)
        return any_of(phi->incoming_values(), IsaPred<Constant>);
      return any_of(
          between(askers.at(subjectOf(test)), parted, join), [&](const BasicBlock *asker) {
            return analyses.dominators.dominates(&parted, asker) && after.dominates(&join, asker);
          });
    });
  }

  /// A compiler may make one loop for each answer to a test that is the same in all iterations.
  bool mayBeUnswitched(const Loop &loop) const {
    SmallVector<BasicBlock *> exiting;
    loop.getExitingBlocks(exiting);
    return none_of(loop.blocks(),
                   [&](const BasicBlock *block) { return barriers.contains(block); }) &&
           any_of(exiting, [&](const BasicBlock *block) {
             return any_of(testsOf(*block),
                           [&](const Value *test) { return isInvariant(test, loop); });
           });
  }

  void classify(const BasicBlock &block, CompiledKernel &kernel) {
    const Loop *loop = loopOf(&block);
    if (loop && loop->getHeader() == &block && mayBeUnswitched(*loop))
      for (const BasicBlock *inside : loop->blocks())
        guesses[inside] = "the compiler may give some lanes a copy of the loop of their own";
    const BasicBlock *parted = partingOf(block);
    if (!parted || isa<ReturnInst>(block.front()))
      return;
    bool isLoose = notes.callsFunction || !closes(block, *parted) || isBodyOfEither(block) ||
                   mayOvertake(block, *parted);
    if (!isLoose)
      tight[&block] = parted;
    if (isLoose || mayBeThreaded(block, *parted)) {
      JoinSet bit = JoinSet{1} << kernel.looseJoins.size() % std::numeric_limits<JoinSet>::digits;
      kernel.looseJoins[&block] = bit;
      if (!isLoose)
        threaded[&block] = bit;
    }
  }

  /// Lanes that enter a body by two ways stay apart until they are brought together again.
  void followEithers(const BasicBlock &block) {
    auto isTwice = [&](const BasicBlock *from) { return twice.contains(from); };
    const BasicBlock *parted = tight.lookup(&block);
    if (isBodyOfFoldedEither(block, !notes.callsFunction) ||
        (parted ? isTwice(parted) : any_of(predecessors(&block), isTwice))) {
      twice.insert(&block);
      guesses[&block] =
          "the lanes that meet the two halves of a condition may come here separately";
    }
  }

  JoinSet leaving(const BasicBlock *block) const {
    return barriers.contains(block) ? 0 : open.lookup(block);
  }

  /// The loose joins that lanes have passed on their way here, without surely meeting since.
  JoinSet arriving(const BasicBlock &block) const {
    JoinSet joins = 0;
    for (const BasicBlock *from : predecessors(&block))
      joins |= leaving(from);
    const BasicBlock *parted = tight.lookup(&block);
    if (!parted)
      return joins;
    // Lanes that left a loop are brought together as they entered it.
    if (const Loop *loop = loopOf(parted); loop && !loop->contains(&block))
      return joins & leaving(loop->getLoopPreheader());
    return joins & leaving(parted) & ~threaded.lookup(parted);
  }

  const Analyses &analyses;
  const Notes &notes;
  PostDominatorTree after;
  ReversePostOrderTraversal<const Function *> order;
  DenseMap<const BasicBlock *, unsigned> positions;
  /// The first of each block that has any.
  DenseMap<const BasicBlock *, const Instruction *> barriers;
  /// The blocks that lanes may come to by the two halves of a condition.
  SmallPtrSet<const BasicBlock *, 8> twice;
  /// The blocks with a call, and the headers of the loops with an atomic.
  std::vector<const BasicBlock *> calling, locking;
  /// The blocks whose branches test a value.
  DenseMap<const Value *, SmallVector<const BasicBlock *, 2>> askers;
  /// The joins at which lanes surely meet unless they are threaded, and where the lanes parted.
  DenseMap<const BasicBlock *, const BasicBlock *> tight;
  DenseMap<const BasicBlock *, JoinSet> threaded, open;
  DenseMap<const BasicBlock *, const char *> guesses;
};

} // namespace

void findLooseJoins(CompiledKernel &kernel, const Analyses &analyses, const Notes &notes) {
  if (analyses.function.size() > 1)
    JoinFinder(analyses, notes).find(kernel);
}

} // namespace warplint::engine
