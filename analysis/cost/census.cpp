#include "analysis/cost/census.h"

#include "analysis/warp/translate.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Function.h>

namespace warplint::engine {
namespace {

/// A sample does for an estimate, so the census gets only a part of the counts' budget.
constexpr uint64_t knownShare = 20, nominalShare = 500, retryFactor = 8;
constexpr size_t mostRetryBlocks = 6;

std::vector<Site> sitesOf(const Kernel &kernel) {
  llvm::Value *zero =
      llvm::ConstantInt::get(llvm::Type::getInt64Ty(kernel.function->getContext()), 0);
  std::vector<Site> sites;
  for (llvm::BasicBlock &block : *kernel.function)
    sites.push_back({.at = block.getTerminator(), .address = zero, .space = Space::Constant});
  return sites;
}

bool endsOnData(const Block &header, const Run &run) {
  return llvm::any_of(header.exitDeciders, [&](unsigned number) {
    const Doubt &doubt = run.branches[number];
    return doubt.opaque != 0 || (doubt.sources & (source::data | source::unmodelled)) != 0;
  });
}

} // namespace

CensusTaker::CensusTaker(const Kernel &kernel)
    : kernel(kernel), sites(sitesOf(kernel)), code(translate(kernel, sites)) {
  for (const Site &site : kernel.sites)
    if (site.op == Op::Atomic)
      withAtomics.insert(site.at->getParent());
  for (const BlockWork &work : kernel.work.blocks)
    if (work.isRare)
      rare.insert(work.block);
  // A block comes after the one that dominates it.
  llvm::DominatorTree dominators(*kernel.function);
  for (const Block &block : llvm::drop_begin(code.blocks))
    if (rare.contains(dominators.getNode(block.origin)->getIDom()->getBlock()))
      rare.insert(block.origin);
}

std::optional<Census> CensusTaker::take(const Scenario &scenario,
                                        const AnalysisOptions &options) const {
  uint64_t steps =
      options.stepBudget / (hasKnownSize(*scenario.launch) ? knownShare : nominalShare) +
      stepsOfValue * (code.registers.size() + sites.size());
  Run run = runLaunch(code, sites, scenario, {steps});
  // Retry with more steps if not even one warp ended, as in a small launch of long threads.
  for (uint64_t most = std::max(steps, options.stepBudget / knownShare);
       run.cutShort && steps <= most;)
    run = runLaunch(code, sites, scenario, {steps *= retryFactor});
  if (run.cutShort || run.endlessLoop)
    return std::nullopt;

  double warpsOfBlock =
      llvm::divideCeil(scenario.block[0] * scenario.block[1] * scenario.block[2], warpSize);
  llvm::DenseMap<const llvm::BasicBlock *, Attendance> seen;
  for (auto [site, tally, sweeps] : llvm::zip(sites, run.tally.sites, run.tally.sweeps.sites)) {
    if (tally.speculationDepth != 0 || rare.contains(site.at->getParent()))
      continue;
    Attendance &attendance = seen[site.at->getParent()];
    for (const RequestClass &requests : tally.classes)
      attendance.times += static_cast<double>(requests.weight);
    attendance.warps = sweeps.warps;
    attendance.blocks = std::max(sweeps.firstWarps, sweeps.warps / warpsOfBlock);
  }

  Census census{.assumed = run.assumed};
  for (auto [number, header] : llvm::enumerate(code.blocks)) {
    double trips = seen.lookup(header.origin).times;
    if (trips == 0 || !endsOnData(header, run))
      continue;
    llvm::ArrayRef<Block> loop = llvm::ArrayRef(code.blocks).slice(number, header.loopEnd - number);
    if (!isRetryLoop(loop)) {
      census.guessesTrips = true;
      for (const Block &block : loop)
        seen[block.origin].hasGuessedTrips = true;
      continue;
    }
    double entries = 0;
    for (const llvm::BasicBlock *from : llvm::predecessors(header.origin))
      if (!llvm::is_contained(llvm::map_range(loop, [](const Block &it) { return it.origin; }),
                              from))
        entries += seen.lookup(from).times;
    for (const Block &block : loop) {
      seen[block.origin].times *= entries / trips;
      seen[block.origin].isRetried = true;
    }
  }
  for (const BlockWork &work : kernel.work.blocks)
    census.blocks.push_back(seen.lookup(work.block));
  return census;
}

/// Such a loop is small, and touches memory only by its atomic and to look at the same word.
bool CensusTaker::isRetryLoop(llvm::ArrayRef<Block> loop) const {
  auto isInside = [&](const Site &site) {
    return llvm::any_of(loop, [&](const Block &it) { return it.origin == site.at->getParent(); });
  };
  return loop.size() <= mostRetryBlocks &&
         llvm::any_of(loop, [&](const Block &it) { return withAtomics.contains(it.origin); }) &&
         llvm::count_if(kernel.sites, isInside) <= 2;
}

} // namespace warplint::engine
