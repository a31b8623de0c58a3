#include "analysis/predict/kernel.h"

#include "analysis/source/variable_names.h"

#include "analysis/warp/translate.h"

#include <llvm/IR/Type.h>

namespace warplint::engine {
namespace {

/// Where a launch's size is unknown there are no totals to get right, and a sample will do.
constexpr uint64_t nominalShare = 500;

uint64_t budgetFor(const Launch &launch, const Code &code, uint64_t budget) {
  if (hasKnownSize(launch))
    return budget;
  return std::min(budget, budget / nominalShare + 4 * code.registers.size());
}

bool isNamed(const llvm::Value *value) {
  return value->getType()->isIntegerTy() && !variableName(value).empty();
}

/// Whether the distances between the site's lanes may change from one iteration to the next.
bool changesShape(const Site &site, Indices &indices) {
  return llvm::any_of(indices.of(site.ownAddress()).terms, [&](const auto &term) {
    unsigned variation = indices.variation(term.first);
    return (variation & varies::thread) != 0 && (variation & varies::iteration) != 0;
  });
}

} // namespace

PreparedKernel::PreparedKernel(const Kernel &source, KernelCompiler &compiler, const Places &places,
                               const AnalysisOptions &options)
    : options(options),
      compiled(compiler.compile(*source.function, llvm::any_of(source.launches, hasKnownSize))),
      code(translate(compiled)), axes(axesOf(*source.function)), structure(*source.function),
      named(structure, isNamed) {
  using Key = std::tuple<std::vector<Location>, std::string, Space, Op, unsigned>;
  std::map<Key, std::vector<unsigned>> byPlace;
  for (auto [number, site] : llvm::enumerate(compiled.sites)) {
    std::vector<Location> chain = places.chainOf(site.movedTo ? site.movedTo : site.location);
    if (chain.empty())
      chain.push_back(source.info.location);
    byPlace[{std::move(chain), site.object ? variableName(site.object) : "", site.space, site.op,
             site.bytes}]
        .push_back(number);
  }
  for (auto &[key, sites] : byPlace) {
    const auto &[chain, array, space, op, bytes] = key;
    groups.push_back({std::move(sites), Access{.location = chain[0],
                                               .callers = {chain.begin() + 1, chain.end()},
                                               .array = array,
                                               .space = space,
                                               .op = op,
                                               .bytes = bytes}});
  }
}

const Roles &PreparedKernel::roles() {
  if (!foundRoles)
    foundRoles.emplace(compiled, structure);
  return *foundRoles;
}

Forecast PreparedKernel::run(const Launch &launch, bool isFirstChoice,
                             std::function<bool()> isCancelled) {
  Scenario scenario = makeScenario(axes, launch, isFirstChoice);
  scenario.assume = [this, isFirstChoice](ArgumentPlace place) {
    return roles().valueFor(place, isFirstChoice);
  };
  uint64_t steps = budgetFor(launch, code, options.stepBudget);
  Limits limits{isFirstChoice ? steps : steps / 2, options.shortcuts, std::move(isCancelled),
                /*isCoarse=*/!isFirstChoice};
  return {scenario, runLaunch(code, compiled.sites, scenario, limits)};
}

std::vector<Effort> PreparedKernel::effortsOtherwise(Launch launch) {
  // There are no totals to give, so a large grid need not be covered.
  if (launch.grid[0] > 1U)
    launch.grid[0].reset();
  Forecast other = run(launch, /*isFirstChoice=*/false, nullptr);
  Costs costs(llvm::ArrayRef(options.gpus).take_front(), other.run.tally.patterns);
  std::vector<Effort> efforts(groups.size());
  for (auto [group, effort] : llvm::zip(groups, efforts))
    for (unsigned number : group.sites)
      for (const RequestClass &requests : other.run.tally.sites[number].classes) {
        const Site &site = compiled.sites[number];
        effort += effortOf(options.gpus[0], site.space,
                           costs.of(site, requests.pattern, requests.address)[0], requests.weight);
      }
  return efforts;
}

Forecast PreparedKernel::forecast(const Launch &launch, std::function<bool()> isCancelled) {
  Forecast result = run(launch, /*isFirstChoice=*/true, std::move(isCancelled));
  result.sites = predict(compiled, code, result.scenario, result.run, options.gpus);
  // Other values may take a loop to iterations that were not seen, and whose lanes lie otherwise.
  for (auto [site, prediction] : llvm::zip(compiled.sites, result.sites))
    if (site.isInLoop && site.address && prediction.control.sources != 0 &&
        prediction.address.shape == 0 && changesShape(site, structure))
      prediction.range.include(anyAddresses(options.gpus[0], site, 1, site.lanes));
  for (const SiteGroup &group : groups) {
    Prediction &sum = result.groups.emplace_back(result.sites[group.sites[0]]);
    for (unsigned site : llvm::drop_begin(group.sites))
      sum.add(result.sites[site]);
  }
  return result;
}

} // namespace warplint::engine
