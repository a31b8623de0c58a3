#include "analysis/cost/census.h"

#include "analysis/warp/translate.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Function.h>

namespace warplint::engine {
namespace {

/// A sample does for an estimate, so the census gets only a part of the counts' budget.
constexpr uint64_t knownShare = 20, nominalShare = 500;

std::vector<Site> sitesOf(const Kernel &kernel) {
  llvm::Value *zero =
      llvm::ConstantInt::get(llvm::Type::getInt64Ty(kernel.function->getContext()), 0);
  std::vector<Site> sites;
  for (const BlockWork &work : kernel.work.blocks)
    sites.push_back({.at = const_cast<llvm::Instruction *>(work.block->getTerminator()),
                     .address = zero,
                     .space = Space::Constant});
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
    : sites(sitesOf(kernel)), code(translate(kernel, sites)) {
  llvm::DominatorTree dominators(*kernel.function);
  llvm::DenseSet<const llvm::BasicBlock *> rare;
  for (const BlockWork &work : kernel.work.blocks)
    if (work.isRare)
      rare.insert(work.block);
  // A block comes after the one that dominates it.
  for (const Block &block : llvm::drop_begin(code.blocks))
    if (rare.contains(dominators.getNode(block.origin)->getIDom()->getBlock()))
      rare.insert(block.origin);
  for (const BlockWork &work : kernel.work.blocks)
    isRare.push_back(rare.contains(work.block));
}

std::optional<Census> CensusTaker::take(const Scenario &scenario,
                                        const AnalysisOptions &options) const {
  uint64_t share = hasKnownSize(*scenario.launch) ? knownShare : nominalShare;
  Run run = runLaunch(code, sites, scenario,
                      {options.stepBudget / share + 16 * (code.registers.size() + sites.size())});
  if (run.cutShort || run.endlessLoop)
    return std::nullopt;

  Census census{.assumed = run.assumed};
  double warpsOfBlock =
      llvm::divideCeil(scenario.block[0] * scenario.block[1] * scenario.block[2], warpSize);
  for (auto [number, tally, sweeps] : llvm::enumerate(run.tally.sites, run.tally.sweeps.sites)) {
    Attendance &attendance = census.blocks.emplace_back();
    if (tally.detours != 0 || isRare[number])
      continue;
    for (const RequestClass &requests : tally.classes)
      attendance.times += static_cast<double>(requests.weight);
    attendance.warps = sweeps.warps;
    attendance.blocks = std::max(sweeps.firstWarps, sweeps.warps / warpsOfBlock);
    census.guessesTrips |= endsOnData(code.blocks[code.siteBlocks[number]], run);
  }
  return census;
}

} // namespace warplint::engine
