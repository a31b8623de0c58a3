#include "analysis/cost/site_demands.h"

#include "analysis/cost/allocations.h"
#include "analysis/cost/caches.h"
#include "analysis/cost/lookups.h"
#include "analysis/cost/merges.h"
#include "analysis/cost/requests.h"
#include "analysis/hardware/blocks.h"

#include <cmath>

namespace warplint::engine {
namespace {

/// Warps that work in local memory take turns in long runs, so they miss less than the sum of their
/// frames suggests. By kernels/rates.cu.
constexpr double localMisses = 0.25;

/// Where a store writes a part of a sector in each of so many lines, L2 completes this share of the
/// array's sectors from DRAM before the rest of each arrives. By kernels/micro/stores.cu.
constexpr double scatteredLines = 28, filledShare = 0.7;

RequestSums idealOf(RequestSums requests) {
  requests.actual = requests.ideal;
  requests.lines =
      std::min(requests.lines, std::max(requests.ideal / sectorsOfLine, requests.count));
  requests.cycles = requests.idealCycles;
  requests.repeatedSectors = requests.repeatedLines = 0;
  return requests;
}

/// All that does not depend on what the caches hold. L1 passes every write on.
Demand atL1(const Site &site, const RequestSums &requests) {
  if (site.space == Space::Shared)
    return {.sharedCycles = requests.cycles};
  if (site.space == Space::Constant)
    return {.constantCycles = requests.cycles};
  Demand demand{.l1Sectors = requests.actual, .l1Cycles = requests.cycles};
  if (site.op == Op::Load)
    return demand;
  demand.l2WriteLines = requests.lines;
  if (site.op == Op::Atomic) {
    demand.l2Atomics = demand.l2Merges = requests.actual + requests.repeatedSectors;
    demand.l2WriteLines += requests.repeatedLines;
    demand.l2Waits = requests.count;
  } else {
    demand.l2Writes = requests.actual;
    demand.l2Merges = requests.actual - requests.ideal;
  }
  return demand;
}

/// For requests of which these shares miss L1, and L2.
Demand missing(const Site &site, const RequestSums &requests, double inL1, double inL2) {
  Demand demand = atL1(site, requests);
  if (site.space == Space::Shared || site.space == Space::Constant)
    return demand;
  if (site.op == Op::Load) {
    demand.l2Reads = requests.actual * inL1;
    demand.l2ReadLines = requests.lines * inL1;
    demand.l2Waits = requests.count * inL1;
  }
  if (site.op != Op::Store) {
    demand.dramReads = std::max(requests.actual, 2 * requests.lines) * inL2;
    demand.dramWaits = requests.count * inL2;
  }
  if (site.op != Op::Load)
    demand.dramWrites = requests.actual * inL2;
  demand.dramLines = requests.lines * inL2;
  return demand;
}

/// Each thread has its own frame, and uses it over and over.
Demand ofLocal(const Site &site, const RequestSums &requests, const Geometry &geometry,
               const Device &device) {
  double ofBlock = geometry.localBytes * geometry.warpsOfBlock * warpSize;
  double inL1 = localMisses * (1 - l1HitRate(ofBlock * geometry.resident, geometry));
  double inL2 = localMisses * (1 - l2HitRate(ofBlock * geometry.wave, device));
  return missing(site, requests, inL1, site.op == Op::Load ? inL1 * inL2 : inL2);
}

/// Data decides the addresses. The usual case is that of ideal requests that share nothing, until
/// they have covered their array. It has `bytes`, and `users` sites take part in that.
void addGuesses(SiteLoad &load, const Site &site, const RequestSums &near, const RequestSums &far,
                double bytes, double users, const Geometry &geometry, const Device &device) {
  auto of = [&](const RequestSums &requests, double missed, double size = INFINITY) {
    if (site.space == Space::Local)
      return ofLocal(site, requests, geometry, device);
    auto beyond = [&](double cacheBytes) {
      double cold = size / users / (requests.actual * sectorBytes);
      return std::min(missed, std::max(cold, 1 - cacheBytes / size));
    };
    return missing(site, requests, beyond(geometry.l1Bytes), beyond(device.l2MiB * (1 << 20)));
  };
  load.requests += near.count;
  // A request of one sector may use only a part of it, and the next trip or warp the rest.
  double used = std::min(near.lanes * site.bytes / (near.actual * sectorBytes), 1.0);
  Demand usual = of(near, near.actual > near.count || site.bytes == 0 ? 1 : used / 2, bytes);
  load.actual = load.actual + usual;
  load.cured = load.cured + (site.space == Space::Local ? Demand() : usual);
  load.least = load.least + of(near, 0);
  load.most = load.most + of(far, 1, bytes);
}

/// Makes an estimate agree with what the GPU counted at L1. Behind L1 it keeps its traffic for each
/// ideal sector.
void correct(SiteLoad &load, const Site &site, const RequestSums &counted, double guessedIdeal) {
  double factor = guessedIdeal > 0 ? counted.ideal / guessedIdeal : 0;
  for (auto [demand, requests] : {std::pair{&load.actual, counted},
                                  {&load.least, counted},
                                  {&load.most, counted},
                                  {&load.cured, idealOf(counted)}}) {
    *demand = *demand * factor;
    Demand seen = atL1(site, requests);
    for (double Demand::*field : {&Demand::l1Sectors, &Demand::l1Cycles, &Demand::sharedCycles,
                                  &Demand::l2Writes, &Demand::l2WriteLines})
      demand->*field = seen.*field;
  }
  if (site.space == Space::Local)
    load.cured = {};
  load.requests = counted.count;
}

/// Where requests take one sector each, that for the second of a pair waits only for L2. By
/// kernels/micro/mixes.cu.
Demand behindL1(const StreamTraffic &traffic, double sectorsOfRequest) {
  return {.l2Reads = traffic.l2.sectors,
          .l2ReadLines = traffic.l2.lines,
          .dramReads = traffic.dramReads,
          .dramWrites = traffic.dramWrites,
          .dramLines = traffic.dramLines,
          .l2Waits = traffic.awaitedL2 / sectorsOfRequest,
          .dramWaits = traffic.awaitedDram / std::max(sectorsOfRequest, traffic.sectorsOfPair)};
}

/// Gives each site its part of what the array needs at best by its ideal sectors, and its part of
/// the waste by its excess. So the cures of any sites add up.
void shareOut(const ArrayUse &use, const Kernel &kernel, llvm::ArrayRef<RequestSums> requests,
              std::vector<SiteLoad> &loads) {
  RequestSums all;
  double atomicLanes = 0, atomicBytes = 0;
  for (unsigned number : use.sites) {
    all.count += requests[number].count;
    all.actual += requests[number].actual;
    all.ideal += requests[number].ideal;
    all.morePhases += requests[number].morePhases;
    if (kernel.sites[number].op == Op::Atomic) {
      atomicLanes += requests[number].lanes;
      atomicBytes += requests[number].lanes * kernel.sites[number].bytes;
    }
  }
  Demand actual = behindL1(use.actual, all.actual / all.count);
  // A request waits if any lane misses. Lanes that walk rows of an odd length come to a new sector
  // in different trips, and each such trip waits. By kernels/micro/rows.cu.
  for (double *waits : {&actual.l2Waits, &actual.dramWaits})
    *waits =
        std::clamp(*waits * (1 + all.morePhases / all.count), *waits, std::max(*waits, all.count));
  Demand packed = behindL1(use.packed, all.ideal / all.count);
  double excess = all.actual - all.ideal;
  // A cure saves only what the excess sectors cause. Each causes at most three: itself, its pair in
  // DRAM, and the pair of a needed sector.
  double leastShare = all.ideal / (all.ideal + 3 * excess);
  for (unsigned number : use.sites) {
    const RequestSums &own = requests[number];
    SiteLoad &load = loads[number];
    for (double Demand::*field : demandFields) {
      double best = std::clamp(packed.*field, actual.*field * leastShare, actual.*field);
      double needed = best * own.ideal / all.ideal;
      load.cured.*field += needed;
      load.actual.*field +=
          needed + (excess > 0 ? (actual.*field - best) * (own.actual - own.ideal) / excess : 0);
    }
    if (kernel.sites[number].op == Op::Store && own.actual > own.ideal &&
        own.lines >= scatteredLines * own.count)
      load.actual.l2Fills = filledShare * use.sectors.back() * own.actual / all.actual;
    if (kernel.sites[number].op != Op::Atomic)
      continue;
    // An atomic reads what it writes, and waits for those before it on the same word.
    for (Demand *demand : {&load.actual, &load.cured})
      demand->dramReads = use.sectors.back() * own.actual / all.actual;
    double words = std::max(use.bytes * atomicLanes / atomicBytes, 1.0);
    load.actual.queuedAtomics = own.lanes / words;
    load.cured.queuedAtomics = own.words / words;
  }
}

ArrayFootprint describe(const ArrayUse &use, const Kernel &kernel) {
  return {kernel.descriptions[use.sites[0]].array,
          use.isRead ? Op::Load : Op::Store,
          wholeNumber(use.sectors[0]),
          wholeNumber(use.sectors[1]),
          wholeNumber(use.sectors[2]),
          wholeNumber(use.sectors[3])};
}

} // namespace

SiteDemands demandsOf(const PreparedKernel &prepared, const Forecast &forecast,
                      llvm::ArrayRef<double> passes, const RecordedSites &recorded,
                      const Geometry &geometry, const Device &device) {
  const Kernel &kernel = prepared.kernel;
  const Gpu &gpu = prepared.options.gpus[0];
  size_t count = kernel.sites.size();
  SiteDemands result{std::vector<SiteLoad>(count)};
  std::vector<RequestSums> known(count);
  std::vector<double> sectors(count);
  std::vector<unsigned> followed;
  auto placeIsData = [&](unsigned number) {
    return kernel.sites[number].space == Space::Texture ||
           (kernel.sites[number].space == Space::Global &&
            (forecast.run.tally.sites[number].doubt.sources & source::data) != 0);
  };
  auto skipsL1 = [&](const Site &site) {
    return site.op == Op::Load && (gpu.loadCache == LoadCache::L2Only || site.length);
  };
  auto isRun = [&](unsigned number) {
    return passes[number] > 0 && (!kernel.sites[number].address ||
                                  forecast.run.tally.sites[number].speculationDepth == 0);
  };

  for (auto [number, site, load] : llvm::enumerate(kernel.sites, result.sites)) {
    if (!isRun(number))
      continue;
    const RequestSums &requests = known[number] = knownRequests(gpu, kernel, number, forecast);
    if (requests.count == 0 || placeIsData(number))
      continue;
    load.requests = requests.count;
    if (site.space == Space::Local) {
      load.actual = ofLocal(site, requests, geometry, device);
      continue;
    }
    load.actual = missing(site, requests, skipsL1(site) ? 1 : 0, 0);
    load.cured = missing(site, idealOf(requests), skipsL1(site) ? 1 : 0, 0);
    if (site.space == Space::Global) {
      followed.push_back(number);
      sectors[number] = requests.actual;
    }
  }
  for (ArrayUse &use :
       followCaches(prepared, forecast.run, geometry, device, std::move(followed), sectors)) {
    if (skipsL1(kernel.sites[use.sites[0]]))
      use.actual.l2 = use.packed.l2 = {};
    if (use.role != ArrayUse::Role::Sum)
      shareOut(use, kernel, known, result.sites);
    if (use.role != ArrayUse::Role::Pass)
      result.arrays.push_back(describe(use, kernel));
  }

  std::vector<double> sizes = allocationsOf(kernel, forecast.scenario).ofSites;
  llvm::DenseMap<const llvm::Value *, unsigned> usersOf;
  for (auto [number, description] : llvm::enumerate(kernel.descriptions))
    usersOf[description.written.object] += isRun(number);
  for (auto [number, site, load] : llvm::enumerate(kernel.sites, result.sites)) {
    double bytes = sizes[number], users = usersOf[kernel.descriptions[number].written.object];
    load.least = load.most = load.actual;
    if (!isRun(number))
      continue;
    if (const RequestSums &requests = known[number]; requests.count > 0 && placeIsData(number)) {
      // The lanes' distances are known, but not what the requests share.
      SiteLoad ideal;
      addGuesses(load, site, requests, requests, bytes, users, geometry, device);
      addGuesses(ideal, site, idealOf(requests), requests, bytes, users, geometry, device);
      load.cured = ideal.actual;
    }
    const SiteTally &tally = forecast.run.tally.sites[number];
    double unknown = site.address ? static_cast<double>(tally.opaqueRequests) : passes[number];
    unsigned lanes = site.address ? tally.opaqueLanes : warpSize;
    if (auto lookup = forecast.lookups.find(number);
        lookup != forecast.lookups.end() && unknown > 0 && load.requests == 0)
      load = loadOf(gpu, site, lookup->second, unknown, geometry, device);
    else if (unknown > 0)
      addGuesses(load, site, guessedRequests(gpu, site, unknown, lanes, false),
                 guessedRequests(gpu, site, unknown, lanes, true), bytes, users, geometry, device);
    if (recorded[number])
      correct(load, site, recordedRequests(gpu, site, *recorded[number]),
              known[number].ideal +
                  (unknown > 0 ? guessedRequests(gpu, site, unknown, lanes, false).ideal : 0));
  }
  mergeStores(kernel, forecast.run, result.sites);
  return result;
}

} // namespace warplint::engine
