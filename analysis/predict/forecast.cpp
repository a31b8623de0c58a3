#include "analysis/predict/forecast.h"

#include "analysis/predict/lookups.h"
#include "analysis/predict/sizing.h"
#include "analysis/predict/traps.h"
#include "analysis/warp/translate.h"
#include "support/wording.h"

#include <llvm/IR/BasicBlock.h>

namespace warplint::engine {
namespace {

/// Where a launch's size is unknown there are no totals to get right, and a sample will do.
constexpr uint64_t nominalShare = 500, retryShare = 8;

/// Where counts can be exact they are worth more steps, and most of all beside a measurement.
constexpr uint64_t exactFactor = 8, recordedFactor = 64;

uint64_t budgetFor(const Launch &launch, const Kernel &kernel, const Code &code, uint64_t budget) {
  if (!hasKnownSize(launch))
    return std::min(budget, budget / nominalShare + 4 * code.registers.size());
  if (kernel.caveat)
    return budget;
  return budget * (launch.origin == LaunchOrigin::Recording ? recordedFactor : exactFactor);
}

/// Whether the distances between the site's lanes may change from one iteration to the next.
bool changesShape(const Formula &address) {
  return llvm::any_of(address.terms, [](const Term &term) {
    return (term.variation() & varies::thread) != 0 && (term.variation() & varies::iteration) != 0;
  });
}

} // namespace

PreparedKernel::PreparedKernel(const Kernel &kernel, const Location &home,
                               const AnalysisOptions &options)
    : options(options), kernel(kernel), code(translate(kernel)), axes(axesOf(*kernel.function)) {
  using Key = std::tuple<std::vector<Location>, std::string, Space, Op, unsigned>;
  std::map<Key, std::vector<unsigned>> byPlace;
  for (auto [number, site, description] : llvm::enumerate(kernel.sites, kernel.descriptions))
    byPlace[{description.chain.empty() ? std::vector{home} : description.chain, description.array,
             site.space, site.op, site.bytes}]
        .push_back(number);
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

Run PreparedKernel::run(const Scenario &scenario, bool isCoarse,
                        std::function<bool()> isCancelled) const {
  uint64_t steps = budgetFor(*scenario.launch, kernel, code, options.stepBudget);
  return runLaunch(
      code, kernel.sites, scenario,
      {isCoarse ? steps / 2 : steps, options.shortcuts, std::move(isCancelled), isCoarse});
}

std::vector<Effort> PreparedKernel::effortsOtherwise(Launch launch) {
  // There are no totals to give, so a large grid need not be covered.
  if (launch.grid[0] > 1U)
    launch.grid[0].reset();
  Scenario scenario = makeScenario(axes, launch, /*isFirstChoice=*/false);
  scenario.assume = [this](ArgumentPlace place) {
    return kernel.explainer->roles().valueFor(place, /*isRound=*/false);
  };
  Forecast other{scenario, run(scenario, /*isCoarse=*/true)};
  Costs costs(llvm::ArrayRef(options.gpus).take_front(), other.run.tally.patterns);
  std::vector<Effort> efforts(groups.size());
  for (auto [group, effort] : llvm::zip(groups, efforts))
    for (unsigned number : group.sites)
      for (const RequestClass &requests : other.run.tally.sites[number].classes) {
        // Where these values leave one lane in range, as in the first chunk of a short array, no
        // request can be wasteful.
        if (std::has_single_bit(other.run.tally.patterns[requests.pattern].active))
          continue;
        const Site &site = kernel.sites[number];
        effort += effortOf(options.gpus[0], site.space,
                           costs.of(site, requests.pattern, requests.address)[0], requests.weight);
      }
  return efforts;
}

/// Runs the launch again with no optional reconvergence. The GPU's counts lie between that run's
/// and the first one's, so where both agree they are exact.
void PreparedKernel::weighReconvergence(Forecast &forecast) {
  auto isOpen = [](const Prediction &each) { return each.reason.why == Why::Reconvergence; };
  auto isCounted = [&](const Prediction &each) {
    return isOpen(each) || each.reason.why == Why::ChanceMeeting;
  };
  if (llvm::none_of(forecast.sites, isOpen))
    return;
  Scenario scenario = forecast.scenario;
  scenario.staysApart = true;
  Forecast apart{scenario, run(scenario, /*isCoarse=*/false)};
  apart.sites = predict(kernel, code, apart.scenario, apart.run, options.gpus);
  for (const SiteGroup &group : groups) {
    std::array<uint64_t, 2> requests{};
    bool isBounded = true;
    for (unsigned site : group.sites) {
      isBounded = isBounded && (!isOpen(forecast.sites[site]) || isCounted(apart.sites[site]));
      for (auto [sum, each] : llvm::zip(requests, std::array{&forecast, &apart}))
        sum += each->sites[site].totals.empty() ? 0 : each->sites[site].totals[0].requests;
    }
    for (unsigned site : group.sites) {
      Prediction &together = forecast.sites[site];
      if (!isOpen(together))
        continue;
      together.range.include(apart.sites[site].range);
      together.reason.subject =
          isBounded ? withCommas(requests[0]) + " to " + counted(requests[1], "request")
                    : "at least " + counted(requests[0], "request");
      if (isCounted(apart.sites[site]) && together.totals == apart.sites[site].totals) {
        together.certainty = Certainty::Exact;
        together.reason = {};
      }
    }
  }
}

Forecast PreparedKernel::forecast(const Launch &launch, const std::function<bool()> &isCancelled) {
  auto [scenario, counted] = sizeLaunch(kernel, axes, launch, [&](const Scenario &sized) {
    return run(sized, /*isCoarse=*/false, isCancelled);
  });
  // Not even one warp came to its end, so the launch would have no price.
  bool mayRetry = counted.cutShort && !counted.endlessLoop && !hasKnownSize(launch);
  Forecast result{scenario, mayRetry ? runLaunch(code, kernel.sites, scenario,
                                                 {options.stepBudget / retryShare,
                                                  options.shortcuts, isCancelled})
                                     : std::move(counted)};
  result.sites = predict(kernel, code, result.scenario, result.run, options.gpus);
  weighReconvergence(result);
  weighTraps(kernel, options, result);
  result.lookups = findLookups(*this, result);
  // Other values may take a loop to iterations that were not seen, and whose lanes lie otherwise.
  for (auto [number, site, prediction] : llvm::enumerate(kernel.sites, result.sites))
    if (code.isInLoop(number) && site.address && prediction.control.sources != 0 &&
        prediction.address.shape == 0 && changesShape(kernel.addressOf(number).formula()))
      prediction.range.include(anyAddresses(options.gpus[0], site, 1, site.lanes));
  for (const SiteGroup &group : groups) {
    Prediction &sum = result.groups.emplace_back(result.sites[group.sites[0]]);
    for (unsigned site : llvm::drop_begin(group.sites))
      sum.add(result.sites[site]);
  }
  if (std::optional<unsigned> header = result.run.endlessLoop)
    result.endlessLoop =
        kernel.placeOf(*code.blocks[code.blocks[*header].loopEnd - 1].origin->getTerminator());
  return result;
}

} // namespace warplint::engine
