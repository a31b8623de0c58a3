#include "analysis/predict/certainty.h"

#include "analysis/predict/scenarios.h"
#include "analysis/source/variable_names.h"
#include "support/wording.h"

#include <llvm/IR/BasicBlock.h>

namespace warplint::engine {
namespace {

std::string whatIsOpaque(Sources sources) {
  if ((sources & source::data) != 0)
    return "data in memory";
  return (sources & source::undefined) != 0 ? "a division by zero"
                                            : "an operation that is not modelled";
}

/// Whether all lanes in all of a site's requests lie at the same place in a block of `bytes`.
bool isAlwaysAligned(const Tally &tally, unsigned site, uint64_t bytes) {
  llvm::ArrayRef<RequestClass> classes = tally.sites[site].classes;
  return !classes.empty() && llvm::all_of(classes, [&](const RequestClass &requests) {
    return (requests.address - classes[0].address) % bytes == 0 &&
           llvm::all_of(tally.patterns[requests.pattern].offset,
                        [&](uint64_t offset) { return offset % bytes == 0; });
  });
}

} // namespace

std::vector<std::string> assumptionsOf(const Scenario &scenario, const Run &run, Sources sources,
                                       size_t mostValues) {
  std::vector<std::string> assumptions = shapeAssumptions(scenario);
  size_t values = 0;
  for (const AssumedValue &value : run.assumed)
    if ((value.source & sources) != 0 && ++values <= mostValues)
      assumptions.push_back(describe(value));
  if (values > mostValues)
    assumptions.push_back("values for " + counted(values - mostValues, "more argument"));
  return assumptions;
}

Judge::Judge(const CompiledKernel &kernel, const Code &code, const Scenario &scenario,
             const Run &run)
    : scenario(scenario), run(run) {
  for (auto [number, block] : llvm::enumerate(code.blocks))
    blocks[block.origin] = number;
  // Otherwise no count is exact.
  if (!hasKnownSize(*scenario.launch))
    return;
  uses = findUses(kernel, code, run);
  for (auto [site, trace] : llvm::zip(kernel.sites, run.sites))
    if (site.mayLoseLine || trace.isRepeated())
      displaced.insert({site.space, site.op});
}

unsigned Judge::blockOf(const Site &site) const { return blocks.lookup(site.at->getParent()); }

std::string Judge::whyUnknown(const Site &site, unsigned number,
                              const Prediction &prediction) const {
  const Doubt &address = prediction.address, &control = prediction.control;
  if (!site.address)
    return site.unmodelled;
  if (run.sites[number].strayed)
    return "the pointer leads into more than one memory space";
  if (address.opaque != 0 || (address.shape & (source::data | source::unmodelled)) != 0)
    return "the addresses depend on " + whatIsOpaque(address.sources);
  if (control.opaque != 0)
    return "which lanes take part depends on " + whatIsOpaque(control.sources);
  if (run.endlessLoop)
    return "a loop does not end within the step budget";
  return "";
}

const std::vector<std::string> &Judge::assumptionsFor(Sources sources) const {
  auto [entry, isNew] = assumptionLists.try_emplace(sources);
  if (isNew)
    entry->second = assumptionsOf(scenario, run, sources);
  return entry->second;
}

std::string Judge::conditionOf(const Site &site, const Prediction &prediction) const {
  const Doubt &address = prediction.address, &control = prediction.control;
  std::vector<std::string> assumptions = assumptionsFor(address.sources | control.sources);
  if (address.baseBits == 0 || (address.sources & source::pointer) != 0) {
    std::string name = site.object ? variableName(site.object) : "";
    assumptions.push_back((name.empty() ? "the pointer" : inQuotes(name)) +
                          " aligned as by cudaMalloc");
  }
  constexpr Sources hidden = source::data | source::unmodelled;
  if ((address.sources & hidden) != 0)
    assumptions.push_back("an offset that is a multiple of 256 and comes from " +
                          whatIsOpaque(address.sources));
  if ((control.sources & hidden) != 0)
    assumptions.push_back("a branch taken that depends on " + whatIsOpaque(control.sources));
  if ((control.sources & source::pointer) != 0)
    assumptions.emplace_back("aligned pointers that are not null");
  if (((address.sources | control.sources) & source::placement) != 0)
    assumptions.emplace_back("separate allocations");
  return assumptions.empty() ? "" : "assumes " + listed(assumptions);
}

std::string Judge::whyEstimated(const Site &site, unsigned number) const {
  const SiteTrace &trace = run.sites[number];
  auto traceOf = [&](const llvm::BasicBlock *block) -> const BlockTrace & {
    return run.blocks[blocks.lookup(block)];
  };
  if (run.sampled || run.cutShort)
    return "sampled, as the step budget did not cover all warps and iterations";
  if (!site.guess.empty() || uses.empty())
    return site.guess;
  if (uses[number] == Usage::None)
    return "nothing uses it in this launch, so the compiler may have dropped it";
  if (trace.isRepeated())
    return "its address stays the same in the loop, so the compiler may make it only once";
  if (trace.isReload())
    return "its address was accessed just before, so the compiler may reuse the value";
  if (trace.isOverwritten)
    return "the next store overwrites it, so the compiler may drop it";
  if (site.sunkFrom && traceOf(site.sunkFrom).lanes != run.blocks[blockOf(site)].lanes)
    return "the compiler may also load it for lanes that do not use the value";
  if (uses[number] == Usage::Partial)
    return "some lanes do not use the value, so the compiler may not load it for them";
  if (llvm::any_of(site.unrollable, [&](const auto *header) { return traceOf(header).ragged; }))
    return "lanes leave a loop at different times, so the counts change if the compiler unrolls it";
  if (trace.mixesLanes)
    return "lanes that took different paths need not wait for each other here";
  if (site.hasUnmergedNeighbour && isAlwaysAligned(run.tally, number, 2 * site.bytes))
    return "the compiler may find it aligned, and merge it with its neighbours";
  if (site.mayLoseGuard && isAlwaysAligned(run.tally, number, costPeriod(site.space)) &&
      traceOf(site.at->getParent()->getSinglePredecessor()).lanes !=
          run.blocks[blockOf(site)].lanes)
    return "its address is fixed, so the compiler may load it for all lanes ahead of the branch";
  return displaced.contains({site.space, site.op}) ? sharesLineReason : "";
}

void Judge::decide(const Site &site, unsigned number, Prediction &prediction) const {
  auto settle = [&](Certainty certainty, std::string reason) {
    if (!reason.empty() && prediction.reason.empty()) {
      prediction.certainty = certainty;
      prediction.reason = std::move(reason);
    }
  };
  settle(Certainty::Unknown, whyUnknown(site, number, prediction));
  if (prediction.reason.empty())
    settle(Certainty::Conditional, conditionOf(site, prediction));
  settle(Certainty::Estimated, whyEstimated(site, number));
  if (((prediction.address.sources | prediction.control.sources) & source::rounding) != 0)
    settle(Certainty::Estimated,
           "an index is computed with floats, which a compiler may round otherwise");

  if (prediction.certainty == Certainty::Unknown || run.cutShort ||
      (prediction.control.sources & ~source::rounding) != 0 || !hasKnownSize(*scenario.launch))
    prediction.totals.clear();
}

} // namespace warplint::engine
