// A cache is a chain of growing scopes: one trip of a block's loops, the whole block, the blocks of
// an SM. Each step along it saves the traffic that the larger scope shares, as far as the cache
// holds what all arrays touch in the smaller one.

#include "analysis/cost/caches.h"

#include "analysis/cost/sum.h"
#include "analysis/hardware/blocks.h"

#include <llvm/ADT/MapVector.h>

#include <cmath>

namespace warplint::engine {
namespace {

constexpr double miB = 1 << 20;
/// By kernels/rates.cu, as is the share of L2 that stays dirty.
constexpr double l1Steepness = 2, l2Steepness = 6, dirtyShare = 0.75;
/// Scopes beyond a wave grow by this factor, until they are so many times L2 that none of it hits.
constexpr double waveGrowth = 4, hopelessSize = 2;

/// More loops over one array are taken to run together.
constexpr size_t mostPasses = 8;

/// One stream's reach in each scope.
struct Chains {
  std::vector<unsigned> sites;
  bool isRead;
  unsigned region;
  Stream stream;
  Reach warp, launch;
  /// Both end with whole loops. `waves` goes on with more blocks.
  std::vector<Reach> block, waves;
  ArrayUse::Role role = ArrayUse::Role::Whole;
  /// Of a pass, the share of its sectors that earlier ones read in the same block, and at all.
  double againInBlock = 0, againInLaunch = 0;
};

Footprint blend(const Footprint &missed, const Footprint &hit, double rate) {
  // The larger scope may lie in another part of the launch, where it shares less.
  return hit.sectors < missed.sectors ? missed * (1 - rate) + hit * rate : missed;
}

/// Traffic if all bytes are where they are, or else if they are packed.
class Hierarchy {
public:
  Hierarchy(llvm::ArrayRef<Chains> all, const Geometry &geometry, const Device &device,
            bool isPacked)
      : all(all), geometry(geometry), device(device), isPacked(isPacked) {
    for (size_t n = 0; n < all[0].block.size(); ++n)
      inL1.push_back(geometry.resident * held([&](const Chains &it) {
                       return it.isRead ? it.block[n].once : Footprint();
                     }));
    for (size_t n = 0; n < all[0].waves.size(); ++n)
      inL2.push_back(held([&](const Chains &it) { return it.waves[n].once; }));
    inAll = held([](const Chains &it) { return it.launch.overall; });
  }

  StreamTraffic of(const Chains &chains) const {
    return chains.isRead ? ofLoads(chains) : ofStores(chains);
  }

private:
  Footprint seen(const Footprint &footprint) const {
    return isPacked ? Footprint::packed(footprint.bytes) : footprint;
  }

  /// The bytes of the lines of all arrays. An array's loads and stores are taken to coincide.
  double held(llvm::function_ref<Footprint(const Chains &)> footprint) const {
    std::vector<double> lines(all.back().region + 1);
    for (const Chains &chains : all)
      lines[chains.region] = std::max(lines[chains.region], seen(footprint(chains)).lines);
    return sumOf(lines) * lineBytes;
  }

  size_t waveScope() const { return inL1.size() - 1; }

  /// If `sectors` come to L2.
  Footprint behindL2(const Chains &chains, double sectors) const {
    Footprint traffic = seen(chains.waves[0].overall);
    traffic = traffic * std::min(sectors / traffic.sectors, 1.0);
    for (size_t n = 1; n < chains.waves.size(); ++n) {
      // Past one wave, data may be reused by the next wave or only by the last one of the larger
      // scope, so the distance between uses is the geometric mean of both.
      double between = n > waveScope() ? std::sqrt(inL2[n - 1] * inL2[n]) : inL2[n - 1];
      Footprint hit = seen(chains.waves[n].overall);
      double rate = l2HitRate(between, device), pairs = traffic.pairs;
      traffic = blend(traffic, hit, rate);
      // DRAM delivers pairs of sectors, so a later trip finds the second sector in L2.
      traffic.pairs =
          std::min(traffic.pairs, std::max(std::lerp(pairs, hit.pairs, rate), traffic.sectors / 2));
    }
    return traffic;
  }

  /// The share of their traffic that `some` blocks still make when they share a cache. They are
  /// drawn at random from `blocks`, whose joint footprint is `together`.
  double unshared(const Chains &chains, double some, double blocks,
                  const Footprint &together) const {
    double users = blocks * seen(chains.block.back().once).sectors / seen(together).sectors;
    // The chance that another block uses a given sector of this one.
    double chance = std::min((users - 1) / (blocks - 1), 1.0);
    return blocks > 1 && chance > 0 ? -std::expm1(some * std::log1p(-chance)) / (some * chance) : 1;
  }

  StreamTraffic ofLoads(const Chains &chains) const {
    Footprint l2 = seen(chains.block[0].overall);
    for (size_t n = 1; n < chains.block.size(); ++n)
      l2 = blend(l2, seen(chains.block[n].overall), l1HitRate(inL1[n - 1], geometry));
    // The resident blocks of an SM are a random choice from the wave, and run at about the same
    // pace, so they share L1 within one trip.
    double together =
        unshared(chains, geometry.resident, geometry.wave, chains.waves[waveScope()].once);
    l2 = blend(l2, l2 * together, l1HitRate(inL1.front(), geometry));
    double later = unshared(chains, std::max(geometry.blocks / device.sms, geometry.resident),
                            geometry.blocks, chains.launch.once);
    // Reuse from an SM's earlier blocks hits only if L1 holds all that was read in between.
    double stays =
        l1HitRate(std::max(inL1.back(), seen(chains.launch.once).lines * lineBytes), geometry);
    l2 = blend(l2, l2 * (later / together), stays);

    // Reuse from an earlier loop over the array hits only if the cache holds a whole loop's data.
    size_t loop = std::min<size_t>(waveScope(), 1);
    double newInL1 = 1 - chains.againInBlock * l1HitRate(inL1[loop], geometry);
    double newInL2 = std::min({newInL1, 1 - chains.againInBlock * l2HitRate(inL2[loop], device),
                               1 - chains.againInLaunch * l2HitRate(inAll, device)});
    Footprint dram = behindL2(chains, l2.sectors) * newInL2;
    l2 = l2 * newInL1;
    double awaited = seen(chains.warp.overall).sectors * l2.sectors /
                     (seen(chains.block.back().overall).sectors * together);
    double fromDram =
        dram.sectors / seen(chains.waves[waveScope()].overall).sectors / std::max(newInL1, 1e-9);
    return {.l2 = l2,
            .dramReads = 2 * dram.pairs,
            .dramLines = dram.lines,
            .awaitedL2 = awaited,
            .awaitedDram = awaited * std::min(fromDram, 1.0),
            .sectorsOfPair = dram.pairs > 0 ? std::min(dram.sectors / dram.pairs, 2.0) : 1};
  }

  StreamTraffic ofStores(const Chains &chains) const {
    Footprint dirty = behindL2(chains, INFINITY);
    // What is still in L2 when the kernel ends is not written in its time.
    double evicted = std::max(1 - dirtyShare * device.l2MiB * miB / inAll, 0.0);
    // A sector that is written in part is completed from DRAM, unless it was loaded anyway.
    double loaded = 0;
    for (const Chains &other : all)
      if (other.isRead && other.region == chains.region)
        loaded = std::max(loaded, seen(other.launch.overall).sectors);
    double filled = std::max(dirty.partialSectors - loaded, 0.0) * evicted;
    return {.dramReads = filled,
            .dramWrites = dirty.sectors * evicted,
            .dramLines = dirty.lines * (evicted + filled / dirty.sectors)};
  }

  llvm::ArrayRef<Chains> all;
  const Geometry &geometry;
  const Device &device;
  bool isPacked;
  /// The bytes that a cache would need for each scope of its chain, and for the launch.
  std::vector<double> inL1, inL2;
  double inAll = 0;
};

void measure(std::vector<Chains> &all, const Geometry &geometry, const Device &device) {
  double gridBlocks = static_cast<double>(geometry.grid[0]) * geometry.grid[1] * geometry.grid[2];
  unsigned depth = 0;
  for (const Chains &chains : all)
    depth = std::max(depth, chains.stream.depth());
  for (Chains &chains : all) {
    const Stream &stream = chains.stream;
    chains.warp = stream.reach({0});
    chains.launch = stream.reach({gridBlocks});
    for (unsigned loops = 0; loops < stream.depth(); ++loops) {
      chains.block.push_back(chains.isRead ? stream.reach({1, loops}) : Reach());
      chains.waves.push_back(stream.reach({geometry.wave, loops}));
    }
    chains.block.resize(depth + 1, stream.reach({1}));
    chains.waves.resize(depth + 1,
                        geometry.wave < gridBlocks ? stream.reach({geometry.wave}) : chains.launch);
  }
  for (double blocks = geometry.wave, bytes = 0;
       blocks < gridBlocks && bytes < hopelessSize * device.l2MiB * miB;) {
    blocks *= waveGrowth;
    bytes = 0;
    for (Chains &chains : all) {
      chains.waves.push_back(blocks < gridBlocks ? chains.stream.reach({blocks}) : chains.launch);
      bytes += chains.waves.back().once.bytes;
    }
    // Once a scope has half of each array's footprint, larger ones add little, so skip to the last
    // step.
    if (llvm::all_of(all, [](const Chains &it) {
          return it.waves.back().once.bytes >= it.launch.once.bytes / 2;
        }))
      blocks = std::max(blocks, gridBlocks / waveGrowth);
  }
}

/// `sites` by the innermost loop that they are in, in the order of the code.
std::vector<std::vector<unsigned>> passesOf(const Code &code, llvm::ArrayRef<unsigned> sites) {
  std::map<unsigned, std::vector<unsigned>> byBlock;
  for (unsigned site : sites)
    byBlock[code.siteBlocks[site]].push_back(site);
  llvm::MapVector<unsigned, std::vector<unsigned>> byLoop;
  for (const auto &[block, own] : byBlock) {
    unsigned header = code.blocks[block].isInLoop ? block : 0;
    while (header > 0 && code.blocks[header].loopEnd <= block)
      --header;
    llvm::append_range(byLoop[header], own);
  }
  auto passes = llvm::make_second_range(byLoop);
  return {passes.begin(), passes.end()};
}

/// If several loops read the last array of `all` in turn, splits it into one pass for each loop.
/// Trips of different loops then share no cache.
void addPasses(std::vector<Chains> &all, const Code &code, const Geometry &geometry,
               llvm::function_ref<Stream(llvm::ArrayRef<unsigned>)> streamOf) {
  std::vector<std::vector<unsigned>> passes = passesOf(code, all.back().sites);
  if (passes.size() < 2 || passes.size() > mostPasses)
    return;
  all.back().role = ArrayUse::Role::Sum;
  std::vector<unsigned> read;
  std::array<double, 2> before{};
  for (const std::vector<unsigned> &sites : passes) {
    llvm::append_range(read, sites);
    Stream together = streamOf(read);
    Chains pass{.sites = sites,
                .isRead = true,
                .region = all.back().region,
                .stream = streamOf(sites),
                .role = ArrayUse::Role::Pass};
    for (auto [blocks, earlier, again] : {std::tuple{1.0, &before[0], &pass.againInBlock},
                                          {geometry.blocks, &before[1], &pass.againInLaunch}}) {
      double now = together.reach({blocks}).overall.sectors;
      if (*earlier > 0)
        *again = std::clamp(1 - (now - *earlier) / pass.stream.reach({blocks}).overall.sectors, 0.0,
                            1.0);
      *earlier = now;
    }
    all.push_back(std::move(pass));
  }
}

} // namespace

double l1HitRate(double between, const Geometry &geometry) {
  return between > geometry.l1Bytes ? std::pow(geometry.l1Bytes / between, l1Steepness) : 1;
}

double l2HitRate(double between, const Device &device) {
  return between > device.l2MiB * miB ? std::pow(device.l2MiB * miB / between, l2Steepness) : 1;
}

std::vector<ArrayUse> followCaches(const PreparedKernel &prepared, const Run &run,
                                   const Geometry &geometry, const Device &device,
                                   std::vector<unsigned> sites, llvm::ArrayRef<double> sectors) {
  const Kernel &kernel = prepared.kernel;
  std::vector<Chains> all;
  std::vector<Region> regions = regionsOf(kernel, run, std::move(sites));
  for (auto [number, region] : llvm::enumerate(regions))
    for (bool isRead : {true, false}) {
      std::vector<unsigned> members;
      llvm::copy_if(region.sites, std::back_inserter(members),
                    [&](unsigned n) { return (kernel.sites[n].op == Op::Load) == isRead; });
      if (members.empty())
        continue;
      auto streamOf = [&, &region = region](llvm::ArrayRef<unsigned> some) {
        return Stream(kernel, run, geometry, region, some, sectors);
      };
      all.push_back({members, isRead, static_cast<unsigned>(number), streamOf(members)});
      if (isRead)
        addPasses(all, prepared.code, geometry, streamOf);
    }
  if (all.empty())
    return {};
  measure(all, geometry, device);

  Hierarchy actual(all, geometry, device, false), packed(all, geometry, device, true);
  std::vector<ArrayUse> uses;
  uses.reserve(all.size());
  for (const Chains &chains : all)
    uses.push_back(
        {chains.role,
         chains.sites,
         chains.isRead,
         {chains.warp.once.sectors, chains.block.back().once.sectors,
          chains.waves[chains.block.size() - 1].once.sectors, chains.launch.overall.sectors},
         chains.launch.overall.bytes,
         actual.of(chains),
         packed.of(chains)});
  return uses;
}

} // namespace warplint::engine
