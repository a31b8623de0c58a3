#include "analysis/source/optimizer.h"

#include "analysis/kernel/pass_runner.h"
#include "analysis/source/aggregates.h"
#include "analysis/source/dead_arrays.h"
#include "analysis/source/inline_ptx.h"
#include "analysis/source/marks.h"
#include "analysis/source/rewrites.h"
#include "analysis/source/space_alias.h"
#include "analysis/source/struct_copies.h"
#include "analysis/source/unroll.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/AlignmentFromAssumptions.h>
#include <llvm/Transforms/Scalar/DCE.h>
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/MemCpyOptimizer.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Scalar/Sink.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// Unrolling a loop can make the trip count of another constant, or an index into an array.
constexpr unsigned maxUnrollRounds = 4;

bool hasVariables(const Function &function) {
  return any_of(function.getEntryBlock(), IsaPred<AllocaInst>);
}

void registerAliasAnalyses(FunctionAnalysisManager &functions, Compiler compiler) {
  functions.registerPass([compiler] {
    AAManager aliases;
    aliases.registerFunctionAnalysis<BasicAA>();
    aliases.registerFunctionAnalysis<ScopedNoAliasAA>();
    aliases.registerFunctionAnalysis<SpaceAlias>();
    // nvcc assumes that a store of any type may change what a load of any other reads.
    if (compiler == Compiler::Clang)
      aliases.registerFunctionAnalysis<TypeBasedAA>();
    return aliases;
  });
  functions.registerPass([] { return SpaceAlias(); });
}

/// No pass moves or drops these loads while it lasts.
class PinnedLoads {
public:
  PinnedLoads() = default;
  PinnedLoads(const PinnedLoads &) = delete;
  PinnedLoads &operator=(const PinnedLoads &) = delete;
  ~PinnedLoads() {
    for (Value *value : loads)
      if (auto *load = cast_or_null<LoadInst>(value))
        load->setVolatile(false);
  }

  void add(LoadInst &load) {
    if (!load.isVolatile())
      loads.emplace_back(&load);
    load.setVolatile(true);
  }

private:
  std::vector<WeakVH> loads;
};

} // namespace

struct Optimizer::Passes : PassRunner {
  explicit Passes(Compiler compiler)
      : PassRunner(
            [compiler](FunctionAnalysisManager &all) { registerAliasAnalyses(all, compiler); }),
        compiler(compiler) {}

  void changed(Function &function) { functions.invalidate(function, PreservedAnalyses::none()); }
  LoopInfo &loopsOf(Function &function) { return functions.getResult<LoopAnalysis>(function); }

  void splitCopies(Function &function) {
    forwardCopies(function, compiler, [&] { run(function, MemCpyOptPass()); });
    if (compiler == Compiler::Nvcc)
      splitCopiesByField(function);
    changed(function);
  }

  /// A struct that points into another keeps that one in memory until it is itself taken apart.
  void promote(Function &function) {
    do {
      if (hasVariables(function))
        run(function, SROAPass(SROAOptions::ModifyCFG));
    } while (foldAggregates(function));
  }

  void simplify(Function &function) {
    promote(function);
    Provenance provenance(function);
    run(function, EarlyCSEPass());
    run(function, SimplifyCFGPass());
    provenance.restore();
  }

  /// Marks a load as moved to the loop whose preheader it is in, if it is in one.
  void markIfBeforeLoop(Instruction &access) {
    BasicBlock *next = access.getParent()->getSingleSuccessor();
    Loop *loop = next ? loopsOf(*access.getFunction()).getLoopFor(next) : nullptr;
    if (loop && loop->getHeader() == next && !loop->contains(&access) && isa<LoadInst>(access))
      setMark(access, Mark::Moved, loop->getStartLoc());
  }

  void hoistFromLoops(Function &function) {
    if (loopsOf(function).empty())
      return;
    run(function, createFunctionToLoopPassAdaptor(LoopRotatePass()));
    Provenance provenance(function);
    run(function, createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true));
    provenance.restore([&](Instruction &access, bool isNew) {
      if (!isNew || compiler == Compiler::Clang)
        markIfBeforeLoop(access);
    });
  }

  void unroll(Function &function) {
    for (unsigned round = 0; round < maxUnrollRounds && !loopsOf(function).empty(); ++round) {
      run(function, LoopSimplifyPass(), LCSSAPass());
      if (!unrollLoops(function, functions, compiler))
        return;
      changed(function);
      if (compiler == Compiler::Nvcc)
        splitCopiesByField(function);
      simplify(function);
    }
  }

  void dropRedundantAccesses(Function &function) {
    Redundancy redundancy = shareAddresses(
        function, functions.getResult<DominatorTreeAnalysis>(function), loopsOf(function));
    if (!redundancy.isPossible)
      return;
    changed(function);
    Provenance provenance(function);
    // nvcc unrolls a loop first, and then no longer sees what its last iteration stored.
    PinnedLoads pinned;
    if (compiler == Compiler::Nvcc)
      for (LoadInst *load : redundancy.loadsOfLoopResults)
        pinned.add(*load);
    // Only a load that a loop carries is worth PRE, which also makes an index that both arms of a
    // branch compute depend on the branch.
    run(function, GVNPass(GVNOptions().setPRE(redundancy.hasInvariant)), DSEPass());
    provenance.restore();
  }

  /// Every compiler moves a load to its only user, if that is just behind the next branch.
  void sinkLoads(Function &function) {
    if (function.size() == 1)
      return;
    run(function, LoopSimplifyPass());
    Provenance provenance(function);
    PinnedLoads pinned;
    for (Instruction &instruction : instructions(function))
      if (auto *load = dyn_cast<LoadInst>(&instruction); load && hasMark(*load, Mark::Field))
        pinned.add(*load);
    run(function, SinkingPass());
    provenance.restore([&](Instruction &access, bool) {
      if (compiler == Compiler::Clang)
        markIfBeforeLoop(access);
    });
  }

  Compiler compiler;
};

Optimizer::Optimizer(Compiler compiler) : passes(std::make_unique<Passes>(compiler)) {}
Optimizer::~Optimizer() = default;

void Optimizer::promoteStructs(Function &function) {
  passes->splitCopies(function);
  passes->promote(function);
  passes->run(function, DCEPass());
  forget(function);
}

void Optimizer::optimize(Function &function) {
  copyWrittenArguments(function);
  if (passes->compiler == Compiler::Nvcc)
    pinReadOnlyLoads(function);
  passes->splitCopies(function);
  passes->simplify(function);
  if (foldSpaceTests(function))
    passes->simplify(function);
  passes->hoistFromLoops(function);
  passes->unroll(function);
  if (!passes->functions.getResult<AssumptionAnalysis>(function).assumptions().empty())
    passes->run(function, AlignmentFromAssumptionsPass());
  if (splitCopiesByAlignment(function, passes->compiler)) {
    passes->changed(function);
    passes->simplify(function);
  }

  passes->dropRedundantAccesses(function);
  passes->run(function, InstSimplifyPass());
  passes->run(function, ADCEPass());
  while (dropUnreadStores(function)) {
    passes->changed(function);
    passes->run(function, ADCEPass());
  }
  passes->sinkLoads(function);
  unpinReadOnlyLoads(function);
  forget(function);
}

void Optimizer::normalize(Function &kernel) {
  passes->promote(kernel);
  passes->run(kernel, LowerSwitchPass());
  branchAtExits(kernel);
  ignoreAborts(kernel);
  passes->changed(kernel);
  ReversePostOrderTraversal<const Function *> order(&kernel);
  if (containsIrreducibleCFG<const BasicBlock *>(order, passes->loopsOf(kernel)))
    passes->run(kernel, FixIrreduciblePass());
  passes->run(kernel, LoopSimplifyPass(), LCSSAPass());
}

Analyses Optimizer::analysesOf(Function &kernel) {
  FunctionAnalysisManager &all = passes->functions;
  return {kernel, all.getResult<DominatorTreeAnalysis>(kernel), all.getResult<LoopAnalysis>(kernel),
          all.getResult<ScalarEvolutionAnalysis>(kernel), all.getResult<AAManager>(kernel)};
}

void Optimizer::forget(Function &function) { passes->functions.clear(function, ""); }

} // namespace warplint::engine
