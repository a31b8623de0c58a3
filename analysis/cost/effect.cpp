#include "analysis/cost/effect.h"

#include <cmath>

namespace warplint::engine {
namespace {

/// A loop that ends on data is guessed at a few dozen trips. A few, or some hundreds, are as
/// likely.
constexpr double tripsFactor = 8;
/// A launch that is limited by its start, and takes no longer than so many starts, is too small.
constexpr double fewStarts = 4;

double timeOf(const Cure &cure, const Device &device) {
  return Timer(cure.workload, device).time(cure.cured).nanoseconds;
}

/// `ignored` nanoseconds are taken off both times.
double gainOf(const Workload &before, const Cure &cure, const Device &device, double ignored = 0) {
  return (Timer(before, device).time().nanoseconds - ignored) / (timeOf(cure, device) - ignored);
}

/// The same work as a part of a launch that gives each SM as many blocks as it can hold.
Workload inBusyLaunch(Workload workload, const Device &device) {
  const Geometry &geometry = workload.geometry;
  double onSm = geometry.blocks / device.sms, spread = onSm / std::ceil(onSm);
  double serial = geometry.wave / (geometry.capacity * device.sms);
  for (SiteLoad &site : workload.sites) {
    site.smShare *= spread;
    site.serialShare *= serial;
  }
  for (double &count : workload.instructions)
    count *= spread;
  workload.serialCycles *= serial;
  return workload;
}

Workload withoutLatency(Workload workload) {
  workload.loadRounds.clear();
  workload.serialCycles = 0;
  return workload;
}

Workload withTrips(Workload workload, double factor) {
  for (SiteLoad &site : workload.sites)
    if (site.hasGuessedTrips)
      site.scale(factor);
  for (auto [all, guessed] : llvm::zip(workload.instructions, workload.guessedInstructions))
    all += (factor - 1) * guessed;
  workload.serialCycles += (factor - 1) * workload.guessedCycles;
  return workload;
}

/// Where data decides the addresses of other sites than `own`, they cost the least that they can.
Workload withCachedGathers(Workload workload, llvm::ArrayRef<unsigned> own) {
  for (auto [number, site] : llvm::enumerate(workload.sites))
    if (!llvm::binary_search(own, number))
      site.actual = site.least;
  return workload;
}

} // namespace

Cure Effect::cure(const Workload &of) const {
  return remedy ? cureOf(of, sites, *remedy, shares, device) : Cure{of, sites};
}

void Effect::estimate(const Timer &timer) {
  before = timer.time().nanoseconds;
  // Without a remedy the workload stays as it is, and need not be copied.
  after = std::min(before, remedy ? timeOf(cure(workload), device) : timer.time(sites).nanoseconds);
}

bool Effect::isTooSmall() const {
  return launch.cost->limit == Limit::Launch && before < fewStarts * device.launchNanoseconds;
}

bool Effect::restsOnData() const {
  return llvm::any_of(sites, [&](unsigned number) {
    return workload.sites[number].isGather() || workload.sites[number].hasGuessedTrips;
  });
}

std::optional<OtherGain> gainElsewhere(const Effect &effect, double least) {
  const Workload &workload = effect.workload;
  const Device &device = effect.device;
  Cure cure = effect.cure(workload);
  if (double gain =
          gainOf(inBusyLaunch(workload, device), {inBusyLaunch(cure.workload, device), cure.cured},
                 device, device.launchNanoseconds);
      gain >= least)
    return OtherGain{gain, "in a launch that keeps the GPU busy"};
  for (const Device &other : devices())
    if (other.capability == device.capability)
      if (double gain = gainOf(workload, cure, other); gain >= least)
        return OtherGain{gain, std::string("on ") + other.phrase};

  std::vector<std::pair<Workload, const char *>> others;
  if (llvm::any_of(workload.sites, [](const SiteLoad &site) { return site.isGather(); }))
    others.emplace_back(withCachedGathers(workload, effect.sites),
                        "if the kernel's gathers hit in the cache");
  if (workload.guessesTrips) {
    others.emplace_back(withTrips(workload, 1 / tripsFactor), "if data keeps the loops short");
    others.emplace_back(withTrips(workload, tripsFactor), "if data makes the loops long");
  }
  for (const auto &[other, condition] : others)
    if (double gain = gainOf(other, effect.cure(other), device); gain >= least)
      return OtherGain{gain, condition};

  // A vector load or a tile can hide more latency than the model's cure does.
  if (effect.launch.cost->limit == Limit::Latency)
    if (double gain =
            gainOf(withoutLatency(workload), {withoutLatency(cure.workload), cure.cured}, device);
        gain >= least)
      return OtherGain{gain, "where latency is hidden"};
  return std::nullopt;
}

double gainWithFewTrips(const Effect &effect) {
  Workload shorter = withTrips(effect.workload, 1 / tripsFactor);
  return gainOf(shorter, effect.cure(shorter), effect.device);
}

} // namespace warplint::engine
