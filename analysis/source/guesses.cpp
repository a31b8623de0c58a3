#include "analysis/source/guesses.h"

#include "analysis/source/joins.h"
#include "analysis/source/objects.h"
#include "analysis/source/repeats.h"
#include "analysis/source/unroll.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warplint::engine {
namespace {

void guessAboutInstruction(Site &site, const AnalysisOptions &options, const Notes &notes) {
  if (options.debugBuild)
    site.addGuess("a build with -G makes more accesses than the optimised one that is predicted");
  if (notes.wasIrreducible)
    site.addGuess("a jump leads into a loop, so it is open where lanes meet again");
  if (notes.readsUnwritten)
    site.addGuess(
        "the kernel may read what it has not written to an array, so the compiler may drop code");
  if (notes.unrollingStopped)
    site.addGuess("the kernel is too large to unroll as the compiler will");
  if (notes.unrolledInPart)
    site.addGuess("the compiler may unroll a loop by another factor");
  if (site.kind == Site::Kind::AsyncCopy)
    site.addGuess("an asynchronous copy takes more unless both of its ends are contiguous");
  if (site.space == Space::Shared && site.op == Op::Atomic)
    site.addGuess("the compiler may combine the lanes of a shared atomic, or repeat it in a loop");
  if (const auto *table = dyn_cast_or_null<GlobalVariable>(site.object);
      table && table->isConstant() && table->hasDefinitiveInitializer())
    site.addGuess("the compiler may build a constant table into the code");
  if (site.space == Space::Constant && isa_and_nonnull<Constant>(site.address))
    site.addGuess("a constant at a fixed address becomes an operand of other instructions");
  if (hasMark(*site.at, Mark::UnsurePiece))
    site.addGuess("the compiler may split this struct in another way");
  if (hasMark(*site.at, Mark::Reused))
    site.addGuess("the compiler may keep the value in a register for more or fewer iterations");
  if (site.space == Space::Local && site.at->isVolatile())
    site.addGuess("ptxas optimises accesses to a private array even if they are volatile");
  if (hasMark(*site.at, Mark::Carried))
    site.addGuess("it is loaded once before the loop, or once for each part of an unrolled loop");
  if (hasMark(*site.at, Mark::Rerouted))
    site.addGuess("the compiler may or may not make it on other paths than the source has it on");
  site.mayLoseLine = hasMark(*site.at, Mark::Moved);
  if (hasMark(*site.at, Mark::Moved) && site.location)
    site.addGuess("the compiler moves the load on line " +
                  std::to_string(site.location->getLine()) + " to the start of a loop");
}

/// Whether a value is a counter that cannot wrap, or one that takes constant steps.
bool isPlainCounter(const Value *value, const Loop &loop) {
  if (const auto *widened = dyn_cast<SExtInst>(value))
    value = widened->getOperand(0);
  if (const auto *phi = dyn_cast<PHINode>(value); phi && phi->getParent() == loop.getHeader())
    value = phi->getIncomingValueForBlock(loop.getLoopLatch());
  const auto *step = dyn_cast<OverflowingBinaryOperator>(value);
  return step && (step->hasNoSignedWrap() || isa<Constant>(step->getOperand(1))) &&
         any_of(step->operands(), IsaPred<PHINode>);
}

/// A compiler unrolls a loop whose trip count it can compute before the loop starts. It cannot if
/// the counter may wrap, and must not around a barrier.
bool mayBeUnrolled(const Loop &loop, ScalarEvolution &evolution) {
  if (isUnrollingForbidden(loop) || !loop.getLoopLatch())
    return false;
  SmallVector<BasicBlock *> exits;
  loop.getExitingBlocks(exits);
  return any_of(exits, [&](BasicBlock *exit) {
    if (!isa<SCEVCouldNotCompute>(evolution.getExitCount(&loop, exit)))
      return true;
    // Ours may not see that a counter cannot wrap, or that its step is positive.
    const auto *test = dyn_cast<ICmpInst>(exit->getTerminator()->getOperand(0));
    return test &&
           any_of(test->operands(), [&](const Value *side) { return isPlainCounter(side, loop); });
  });
}

/// Whether a block is the short arm of a branch and has no effects, so that a compiler may run it
/// for all lanes.
bool isOnlyGuarded(const BasicBlock &block) {
  constexpr size_t longestArm = 16;
  return block.getSinglePredecessor() && block.getSingleSuccessor() &&
         !hasNItemsOrMore(block, longestArm) &&
         none_of(block, [](const Instruction &each) { return each.mayHaveSideEffects(); });
}

/// Whether a compiler may unroll the loop whole, or take a way out of it ahead of it.
bool mayDissolve(const Loop &loop, ScalarEvolution &evolution) {

  return (hasFewTrips(loop, evolution) || !loop.getExitingBlock()) &&
         none_of(loop.blocks(), [](const BasicBlock *block) { return any_of(*block, isBarrier); });
}

} // namespace

void addGuesses(CompiledKernel &kernel, const Analyses &analyses, const AnalysisOptions &options,
                const Notes &notes) {
  DenseMap<const Value *, const Value *> sunk;
  for (const auto &[load, block] : notes.sunk)
    sunk[load] = block;
  DenseSet<const Loop *> unrollable;
  for (const Loop *loop : analyses.loops.getLoopsInPreorder()) {
    if (mayBeUnrolled(*loop, analyses.evolution))
      unrollable.insert(loop);
    if (mayDissolve(*loop, analyses.evolution))
      kernel.fleetingLoops.insert(loop->getHeader());
  }
  for (Site &site : kernel.sites) {
    guessAboutInstruction(site, options, notes);
    site.mayLoseGuard = site.space == Space::Shared && isa<LoadInst>(site.at) &&
                        isOnlyGuarded(*site.at->getParent());
    site.sunkFrom = cast_or_null<BasicBlock>(sunk.lookup(site.at));
    for (const Loop *loop = analyses.loops.getLoopFor(site.at->getParent()); loop;
         loop = loop->getParentLoop())
      if (unrollable.contains(loop))
        site.unrollable.push_back(loop->getHeader());
  }
  guessAboutRepeats(kernel.sites, analyses, notes);
  findLooseJoins(kernel, analyses, notes);
}

} // namespace warplint::engine
