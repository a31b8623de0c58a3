#include "analysis/warp/sweeps.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::engine {
namespace {

/// A launch keeps about so many sweeps, but at least a few for each site.
constexpr size_t sweepsOfLaunch = 8192, sweepsOfSite = 16;
/// A loop that runs trip by trip leaves room for the other warps of its block.
constexpr unsigned mostVisits = 64;

} // namespace

Sweeps::Sweeps(size_t siteCount)
    : sites(siteCount), mostKept(sweepsOfSite + sweepsOfLaunch / (siteCount + 1)),
      visits(siteCount) {}

void Sweeps::start(const WarpSet &warps) {
  current = warps;
  isCurrentKept = false;
  ++runCount;
}

void Sweeps::visit(unsigned site) {
  Visits &here = visits[site];
  if (here.warps == 0)
    visited.push_back(site);
  if (here.warps == 0 || here.run != runCount) {
    here.run = runCount;
    here.count = 0;
    here.warps += 1;
    here.firstWarps += current[0].first == 0 ? 1 : 0;
  }
  ++here.count;
}

void Sweeps::add(size_t request, unsigned site, unsigned pattern, uint64_t address,
                 const Steps &step) {
  Visits &here = visits[site];
  if (here.count > mostVisits || sites[site].kept.size() + here.openSweeps >= mostKept)
    return;
  if (!std::exchange(isCurrentKept, true))
    runs.push_back(current);
  ++here.openSweeps;
  open.push_back({request, site,
                  Sweep{pattern, address, static_cast<unsigned>(runs.size() - 1), here.count - 1},
                  step});
}

void Sweeps::repeat(size_t mark, unsigned symbol, uint64_t extent) {
  if (symbol < launchSymbols)
    (symbol == 0 ? warpExtent : blockExtent) *= static_cast<double>(extent);
  for (OpenSweep &each : llvm::reverse(open)) {
    if (each.request < mark || extent == 1)
      break;
    each.sweep.strides.push_back({symbol, each.step[symbol], extent});
  }
}

void Sweeps::commit(double times) {
  for (OpenSweep &each : open)
    sites[each.site].kept.push_back(std::move(each.sweep));
  for (unsigned site : visited) {
    sites[site].warps += visits[site].warps * warpExtent * blockExtent * times;
    sites[site].firstWarps += visits[site].firstWarps * blockExtent * times;
  }
  discard();
}

void Sweeps::discard() {
  for (unsigned site : visited)
    visits[site] = {};
  visited.clear();
  open.clear();
  warpExtent = blockExtent = 1;
}

} // namespace warplint::engine
