#include "analysis/source/unroll.h"

#include "analysis/kernel/objects.h"
#include "analysis/kernel/polynomial.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// Sizes are in IR instructions after unrolling. Up to this one, every compiler unrolls a loop.
constexpr uint64_t surelyUnrolled = 200;
constexpr uint64_t nvccUnrolls = 900;
constexpr uint64_t clangUnrolls = 300;
/// A kernel is not grown past this, whatever its pragmas ask for.
constexpr uint64_t maxUnrolledSize = 8'000;

/// Whether a value is the same in all iterations, also if it is still computed in each.
bool isInvariant(const Value *value, const Loop &loop, unsigned depth = 12) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || !loop.contains(instruction))
    return true;
  return depth > 0 && !isa<PHINode>(instruction) && !instruction->mayReadOrWriteMemory() &&
         all_of(instruction->operands(),
                [&](const Value *operand) { return isInvariant(operand, loop, depth - 1); });
}

/// By how many bytes an address grows in each iteration, if by a constant.
std::optional<int64_t> strideOf(const Value *pointer, const Loop &loop, Polynomials &polynomials) {
  std::optional<int64_t> stride;
  for (const auto &[monomial, coefficient] : polynomials.of(pointer).terms) {
    if (all_of(monomial, [&](unsigned atom) { return isInvariant(polynomials.atom(atom), loop); }))
      continue;
    const auto *counter = dyn_cast<PHINode>(polynomials.atom(monomial[0]));
    if (monomial.size() > 1 || !counter || counter->getParent() != loop.getHeader())
      return std::nullopt;
    Polynomial step = polynomials.of(counter->getIncomingValueForBlock(loop.getLoopLatch()));
    step.add(monomial, -1);
    if (!step.terms.empty())
      return std::nullopt;
    stride = stride.value_or(0) + static_cast<uint64_t>(coefficient) * step.constant;
  }
  return stride;
}

using Followers = SmallSetVector<Instruction *, 32>;

/// The values in a loop that are computed from its own counters, and not just from inner loops'.
Followers followersOf(const Loop &loop) {
  Followers followers;
  for (PHINode &phi : loop.getHeader()->phis())
    if (phi.getType()->isIntOrPtrTy())
      followers.insert(&phi);
  for (size_t done = 0; done < followers.size(); ++done)
    if (!followers[done]->mayReadOrWriteMemory())
      for (User *user : followers[done]->users())
        if (loop.contains(cast<Instruction>(user)))
          followers.insert(cast<Instruction>(user));
  return followers;
}

/// Casts and constant offsets end up inside other instructions.
uint64_t sizeOf(const Loop &loop) {
  uint64_t size = 0;
  for (const BasicBlock *block : loop.blocks())
    size += count_if(*block, [](const Instruction &instruction) {
      const auto *address = dyn_cast<GetElementPtrInst>(&instruction);
      return !isa<CastInst, PHINode, FreezeInst, BranchInst>(instruction) &&
             !(address && address->hasAllConstantIndices());
    });
  return std::max<uint64_t>(size, 3) - 2;
}

bool mayBeAligned(const Value *pointer, const Pointee &pointee) {
  const auto *element = dyn_cast<GetElementPtrInst>(pointer);
  return pointee.space == Space::Shared ||
         (element && element->getSourceElementType()->isAggregateType());
}

/// Whether an access to a private array may hold an index, or a part of a struct that is copied.
bool holdsIndex(Instruction &access, const Value *array) {
  return !getLoadStoreType(&access)->isFloatingPointTy() ||
         any_of(array->users(), IsaPred<MemTransferInst>);
}

/// Whether the loop walks through neighbouring words, which may be merged or form a record, or
/// through an array whose values an index may be made of. The other private arrays need no
/// unrolling to be judged.
bool mayMergeOrPromote(const Loop &loop) {
  Polynomials polynomials(loop.getHeader()->getDataLayout(), /*respectWrapping=*/false);
  Followers followers = followersOf(loop);
  return any_of(followers, [&](Instruction *access) {
    Value *pointer = getLoadStorePointerOperand(access);
    if (!pointer || !followers.contains(dyn_cast<Instruction>(pointer)))
      return isa<MemIntrinsic>(access);
    Pointee pointee = pointeeOf(pointer);
    if (pointee.space == Space::Local)
      return holdsIndex(*access, pointee.object);
    return pointee.isArgument || ((loop.isInnermost() || mayBeAligned(pointer, pointee)) &&
                                  strideOf(pointer, loop, polynomials).value_or(16) < 16);
  });
}

/// How many iterations fill 16 bytes, if the loop walks through shared memory word by word.
unsigned iterationsToMerge(const Loop &loop) {
  Polynomials polynomials(loop.getHeader()->getDataLayout(), /*respectWrapping=*/false);
  unsigned count = 0;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (Value *pointer = getLoadStorePointerOperand(&instruction))
        if (pointeeOf(pointer).space == Space::Shared)
          if (auto stride = strideOf(pointer, loop, polynomials); stride == 4 || stride == 8)
            count = std::max<unsigned>(count, 16 / *stride);
  return count;
}

} // namespace

bool isUnrollingForbidden(const Loop &loop) {
  return hasUnrollTransformation(&loop) == TM_SuppressedByUser;
}

bool unrollLoops(Function &function, FunctionAnalysisManager &analyses, Compiler compiler) {
  LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  OptimizationRemarkEmitter remarks(&function, nullptr);
  uint64_t kernelSize = function.getInstructionCount();
  bool changed = false;
  SmallVector<Loop *, 4> nest = loops.getLoopsInPreorder();
  for (Loop *loop : reverse(nest)) {
    // A loop that never comes round again is none to a compiler, whatever its pragma says.
    bool runsOnce = isUnrollingForbidden(*loop) && evolution.getSmallConstantTripCount(loop) == 1;
    if ((isUnrollingForbidden(*loop) && !runsOnce) || !loop->isLoopSimplifyForm() ||
        !mayMergeOrPromote(*loop))
      continue;
    BasicBlock *latch = loop->getLoopLatch();
    uint64_t trips =
        loop->isLoopExiting(latch) ? evolution.getSmallConstantTripCount(loop, latch) : 0;
    if (trips == 0)
      trips = evolution.getSmallConstantTripCount(loop);
    uint64_t size = sizeOf(*loop);
    std::optional<int> count = getOptionalIntLoopAttribute(loop, "llvm.loop.unroll.count");
    bool isAsked = count ? static_cast<uint64_t>(*count) >= trips
                         : hasUnrollTransformation(loop) == TM_ForcedByUser;
    uint64_t limit = compiler == Compiler::Nvcc ? nvccUnrolls : clangUnrolls;
    bool isWhole = trips > 0 && (isAsked || (!count && trips * size <= limit));

    UnrollLoopOptions how{.Count = static_cast<unsigned>(trips), .Force = true};
    if (!isWhole) {
      how.Count = loop->isInnermost() && size <= surelyUnrolled / 2 ? iterationsToMerge(*loop) : 0;
      how.Runtime = trips == 0 || (how.Count > 0 && trips % how.Count != 0);
      how.SCEVExpansionBudget = 4;
      if (how.Count == 0)
        continue;
    }
    if (kernelSize + how.Count * size > maxUnrolledSize)
      continue;
    Loop *remainder = nullptr;
    LoopUnrollResult result = UnrollLoop(loop, how, &loops, &evolution,
                                         &analyses.getResult<DominatorTreeAnalysis>(function),
                                         &analyses.getResult<AssumptionAnalysis>(function),
                                         &analyses.getResult<TargetIRAnalysis>(function), &remarks,
                                         /*PreserveLCSSA=*/true, &remainder);
    if (result == LoopUnrollResult::Unmodified)
      continue;
    if (result == LoopUnrollResult::PartiallyUnrolled)
      loop->setLoopAlreadyUnrolled();
    if (remainder)
      remainder->setLoopAlreadyUnrolled();
    changed = true;
    kernelSize += how.Count * size;
  }
  return changed;
}

} // namespace warplint::engine
