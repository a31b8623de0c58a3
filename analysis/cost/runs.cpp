#include "analysis/cost/runs.h"

#include "analysis/cost/census.h"

#include "analysis/cost/allocations.h"
#include "analysis/kernel/addresses.h"
#include "analysis/kernel/indices.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <cmath>

using namespace llvm;

namespace warplint::engine {
namespace {

/// Long enough for a warp to share, and short enough for a thread to walk. It is odd, as real runs
/// start in any bank and anywhere in a sector.
constexpr int64_t usualLength = 63;
/// An array with room for longer runs is likely to be a pool that they do not fill.
constexpr int64_t longestLength = 1 << 16;
/// A sample does for an estimate.
constexpr uint64_t budgetShare = 50;
constexpr unsigned mostPhis = 8;

/// What the loads that delimit runs would find, for runs of one element.
class Delimiters {
public:
  explicit Delimiters(const Kernel &kernel) : kernel(kernel), indices(*kernel.function) {
    for (auto [number, site] : enumerate(kernel.sites))
      if (site.op == Op::Load && site.address)
        siteAt.try_emplace(site.address, number);
    findLoads();
    for (const Site &site : kernel.sites)
      if (site.address && !loads.empty())
        findStarts(indices.of(site.address));
    for (const Instruction &instruction : instructions(*kernel.function))
      if (isa<ICmpInst>(instruction) && !starts.empty())
        findEnds(instruction);
  }

  std::map<const Value *, MadeUpValue> valuesFor(int64_t length) const {
    std::map<const Value *, MadeUpValue> values;
    for (const Instruction *load : loads) {
      auto isBeside = [&](const Instruction *other) { return arrayOf(*other) == arrayOf(*load); };
      // `end[i]` is a run ahead of `begin[i]`, and so is the second half of a pair of offsets.
      bool isAhead = ends.contains(load) && none_of(starts, [&](const Instruction *start) {
                       return isBeside(start) && addressOf(*start) != addressOf(*load);
                     });
      bool isOffset = isAhead || any_of(starts, isBeside);
      values[load] = {isOffset && !isAhead ? 0 : length, isOffset ? length : 0,
                      siteOf(*load).bytes};
    }
    return values;
  }

private:
  const Value *addressOf(const Instruction &load) const {
    return isa<LoadInst>(load)                ? load.getOperand(0)
           : kernel.loadCalls.contains(&load) ? cast<CallBase>(load).args().end()[-1].get()
                                              : nullptr;
  }
  const Site &siteOf(const Instruction &load) const {
    return kernel.sites[siteAt.lookup(addressOf(load))];
  }
  const Value *arrayOf(const Instruction &load) const {
    const Value *object = kernel.descriptions[siteAt.lookup(addressOf(load))].written.object;
    return object ? object : addressOf(load);
  }

  /// The integers that are loaded before a loop, and decide where it ends.
  void findLoads() {
    DominatorTree dominators(*kernel.function);
    LoopInfo loops(dominators);
    for (const Loop *loop : loops.getLoopsInPreorder()) {
      SmallVector<BasicBlock *> exits;
      loop->getExitingBlocks(exits);
      SetVector<const Instruction *> slice;
      for (const BasicBlock *exit : exits)
        slice.insert(exit->getTerminator());
      for (size_t n = 0; n < slice.size(); ++n) {
        const Instruction &part = *slice[n];
        if (!addressOf(part)) {
          for (const Value *operand : part.operands())
            if (const auto *source = dyn_cast<Instruction>(operand))
              slice.insert(source);
        } else if (!loop->contains(&part) && siteAt.contains(addressOf(part)) &&
                   siteOf(part).space == Space::Global && part.getType()->isIntegerTy() &&
                   part.getType()->getIntegerBitWidth() >= 32) {
          loads.insert(&part);
        }
      }
    }
  }

  const Instruction *loadIn(const Monomial &monomial) const {
    const auto *load = dyn_cast<Instruction>(indices.atom(monomial[0]));
    return monomial.size() == 1 && loads.contains(load) ? load : nullptr;
  }

  /// A run starts at the load that is added to a loop's counter in an address. An unrolled loop may
  /// start at one of several places, so that the load stands behind a few phis.
  void findStarts(const Polynomial &address, unsigned depth = 0) {
    if (depth == 0 && none_of(address.terms, [&](const auto &term) {
          return any_of(term.first, [&](unsigned atom) { return indices.isCounter(atom); });
        }))
      return;
    for (const auto &[monomial, coefficient] : address.terms) {
      const auto *phi = dyn_cast<PHINode>(indices.atom(monomial[0]));
      if (coefficient < 0 || monomial.size() != 1)
        continue;
      if (const Instruction *load = loadIn(monomial))
        starts.insert(load);
      else if (phi && !indices.isCounter(monomial[0]) && depth < mostPhis && followed.insert(phi))
        for (const Value *incoming : phi->incoming_values())
          findStarts(indices.of(incoming), depth + 1);
    }
  }

  /// A run ends at the load that its start is compared with. Any other load is a length.
  void findEnds(const Instruction &comparison) {
    Polynomial difference = indices.of(comparison.getOperand(0));
    difference.add(indices.of(comparison.getOperand(1)), -1);
    if (count_if(difference.terms, [&](const auto &term) {
          return (indices.variation(term.first) & varies::data) != 0;
        }) != 2)
      return;
    for (const auto &[first, factor] : difference.terms)
      for (const auto &[second, otherFactor] : difference.terms)
        if (starts.contains(loadIn(first)) && loadIn(second) && factor == -otherFactor &&
            !starts.contains(loadIn(second)))
          ends.insert(loadIn(second));
  }

  const Kernel &kernel;
  Indices indices;
  DenseMap<const Value *, unsigned> siteAt;
  SetVector<const Instruction *> loads, starts, ends, followed;
};

/// The length of runs at which the first of the arrays that they lie in is full; infinite if none
/// of those has a known size. `shorter` and `longer` are made with runs of 1 and of `usualLength`.
double lengthThatFills(const Allocations &allocations, const Run &shorter, const Run &longer) {
  auto used = [](const auto &sweeps) {
    return static_cast<double>(sweeps.highest - addresses::objectOf(Space::Global, sweeps.highest));
  };
  double length = INFINITY;
  for (auto [bytes, less, more] :
       zip(allocations.ofSites, shorter.tally.sweeps.sites, longer.tally.sweeps.sites))
    if (used(more) > usualLength * used(less) / 2 && used(more) > 0)
      length = std::min(length, usualLength * bytes / used(more));
  return length;
}

} // namespace

std::optional<EqualRuns> withEqualRuns(const PreparedKernel &prepared, const Forecast &forecast) {
  const Kernel &kernel = prepared.kernel;
  // Any branch on data will do as a sign: with stand-ins for the data, a run may skip all copies of
  // an unrolled loop, and so never reach their exit tests.
  if (none_of(prepared.code.blocks, [](const Block &block) { return block.isInLoop; }) ||
      none_of(forecast.run.branches,
              [](const Doubt &it) { return (it.sources & source::data) != 0; }))
    return std::nullopt;
  Delimiters delimiters(kernel);
  Scenario scenario = forecast.scenario;
  int64_t length = usualLength;
  auto runWith = [&] {
    scenario.madeUp = delimiters.valuesFor(length);
    return runLaunch(prepared.code, kernel.sites, scenario,
                     {prepared.options.stepBudget / budgetShare +
                      stepsOfValue * prepared.code.registers.size()});
  };
  if (delimiters.valuesFor(length).empty())
    return std::nullopt;
  std::optional<Run> run = runWith();
  // If the number of runs is itself assumed, an allocation tells nothing of their length.
  bool fillsArray = false;
  if (hasKnownSize(*scenario.launch)) {
    length = 1;
    double filling = lengthThatFills(allocationsOf(kernel, scenario), runWith(), *run);
    fillsArray = filling <= longestLength;
    length = fillsArray ? (std::max<int64_t>(std::llround(filling), 1) - 1) | 1 : usualLength;
    run.emplace(runWith());
  }
  if (run->cutShort || run->endlessLoop)
    return std::nullopt;
  std::vector<Prediction> sites =
      predict(kernel, prepared.code, scenario, *run, ArrayRef(prepared.options.gpus).take_front());
  return EqualRuns{{.scenario = std::move(scenario),
                    .run = std::move(*run),
                    .sites = std::move(sites),
                    .lookups = forecast.lookups},
                   length,
                   fillsArray};
}

} // namespace warplint::engine
