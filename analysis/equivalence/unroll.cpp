#include "analysis/equivalence/prepare.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace warplint::equivalence {
namespace {

constexpr size_t mostTrips = 65, mostInLoop = 4000, mostInKernel = 30'000;

bool indexesLocalArray(const Loop &loop) {
  return any_of(loop.blocks(), [](const BasicBlock *block) {
    return any_of(*block, [](const llvm::Instruction &instruction) {
      const auto *step = dyn_cast<GetElementPtrInst>(&instruction);
      return step && !step->hasAllConstantIndices() && isa<AllocaInst>(getUnderlyingObject(step));
    });
  });
}

} // namespace

bool unrollOverLocalArrays(Function &kernel) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  if (none_of(loops, [](const Loop *loop) { return indexesLocalArray(*loop); }))
    return false;
  AssumptionCache assumptions(kernel);
  TargetLibraryInfoImpl libraries(kernel.getParent()->getTargetTriple());
  TargetLibraryInfo library(libraries);
  TargetTransformInfo target(kernel.getDataLayout());
  ScalarEvolution evolution(kernel, library, assumptions, dominators, loops);
  OptimizationRemarkEmitter remarks(&kernel, nullptr);
  for (Loop *loop : SmallVector<Loop *>(loops.begin(), loops.end()))
    simplifyLoop(loop, &dominators, &loops, &evolution, &assumptions, nullptr, false);
  for (Loop *loop : loops)
    formLCSSARecursively(*loop, dominators, &loops, &evolution);
  size_t total = kernel.getInstructionCount();
  SmallVector<Loop *, 4> nest = loops.getLoopsInPreorder();
  for (Loop *loop : reverse(nest)) {
    if (!loop->isInnermost() || !loop->isLoopSimplifyForm() || !indexesLocalArray(*loop))
      continue;
    unsigned trips = evolution.getSmallConstantTripCount(loop);
    size_t size = 0;
    for (const BasicBlock *block : loop->blocks())
      size += trips * block->size();
    if (trips == 0 || trips > mostTrips || size > mostInLoop || total + size > mostInKernel)
      continue;
    UnrollLoop(loop, {.Count = trips, .Force = true}, &loops, &evolution, &dominators, &assumptions,
               &target, &remarks, true);
    total += size;
  }
  return true;
}

} // namespace warplint::equivalence
