#include "analysis/predict/sizing.h"

#include "analysis/kernel/addresses.h"
#include "analysis/predict/sizer.h"
#include "analysis/report/sizes.h"

namespace warplint::engine {
namespace {

/// A launch of more requests, or an array of more bytes, is tried again with fewer threads.
constexpr double mostRequests = 0x1p27, largestArray = 0x1p31;
constexpr double fewerThreads = 16, fewestThreads = 4096;

double requestsOf(const SiteTally &site) {
  auto requests = static_cast<double>(site.opaqueRequests);
  for (const RequestClass &each : site.classes)
    requests += static_cast<double>(each.weight);
  return site.speculationDepth == 0 ? requests : 0;
}

bool isPlausible(const Kernel &kernel, const Run &run) {
  double requests = 0;
  for (auto [site, tally, sweeps] :
       llvm::zip(kernel.sites, run.tally.sites, run.tally.sweeps.sites)) {
    if (site.space != Space::Global)
      continue;
    requests += requestsOf(tally);
    // A site may serve several arrays, which lie far apart.
    if (sweeps.highest > sweeps.lowest && sweeps.highest - sweeps.lowest > largestArray &&
        addresses::inOneObject(sweeps.lowest, sweeps.highest))
      return false;
  }
  return requests <= mostRequests && !run.cutShort;
}

auto sitesReached(const Run &run) {
  return llvm::count_if(run.tally.sites, [](const SiteTally &it) { return requestsOf(it) > 0; });
}

} // namespace

std::pair<Scenario, Run> sizeLaunch(const Kernel &kernel, const Axes &axes, const Launch &launch,
                                    Runner runner) {
  Bounds bounds(*kernel.function);
  auto sizeFor = [&](double threads) {
    Attempt attempt = attemptSizes(kernel, axes, bounds, launch, threads, /*raisesOffsets=*/false);
    Scenario &scenario = attempt.scenario;
    std::pair<Scenario, Run> sized{scenario, runner(scenario)};
    // `n` in `i >= n` may be an upper bound or a first index. Take the reading with which the
    // threads reach more sites.
    if (attempt.hasDoubtfulOffset && sitesReached(sized.second) < std::ssize(kernel.sites)) {
      scenario =
          attemptSizes(kernel, axes, bounds, launch, threads, /*raisesOffsets=*/true).scenario;
      if (Run run = runner(scenario); sitesReached(run) > sitesReached(sized.second))
        return std::pair(scenario, std::move(run));
    }
    return sized;
  };
  std::optional<int64_t> given = symbolic::valueIn(launch.sizes, threadsKey);
  double threads = given ? static_cast<double>(*given) : symbolic::plausibleThreads;
  std::optional sized = sizeFor(threads);
  while (!given && !isKnown(launch.grid) && threads > fewestThreads &&
         !isPlausible(kernel, sized->second)) {
    threads /= fewerThreads;
    std::pair smaller = sizeFor(threads);
    // Fewer threads are of use only if they change the launch, and let it be counted.
    if (smaller.first.grid != sized->first.grid && !smaller.second.cutShort)
      sized.emplace(std::move(smaller));
  }
  return std::move(*sized);
}

} // namespace warplint::engine
