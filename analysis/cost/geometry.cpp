#include "analysis/cost/geometry.h"

#include "analysis/cost/allocations.h"
#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace warplint::engine {
namespace {

constexpr double kiB = 1024;
constexpr unsigned registersOfSm = 65536, registerUnit = 8, schedulers = 4;
/// Shared memory that the system takes for each block, and L1 that holds no lines.
constexpr double reservedShared = kiB, reservedL1 = 16 * kiB;

/// Dynamic shared memory and local frames have no declared size, but what is used of them is seen.
double usedBytes(const Kernel &kernel, const Run &run, Space space) {
  std::vector<unsigned> sites;
  for (auto [number, site] : llvm::enumerate(kernel.sites))
    if (site.space == space)
      sites.push_back(number);
  double bytes = 0;
  for (const Region &region : regionsOf(kernel, run, std::move(sites)))
    bytes += static_cast<double>(region.end - region.lowest);
  return bytes;
}

} // namespace

std::vector<Region> regionsOf(const Kernel &kernel, const Run &run, std::vector<unsigned> sites) {
  const std::vector<SiteSweeps> &sweeps = run.tally.sweeps.sites;
  llvm::erase_if(sites, [&](unsigned n) { return sweeps[n].lowest > sweeps[n].highest; });
  std::ranges::sort(sites, {}, [&](unsigned n) { return std::pair(sweeps[n].lowest, n); });
  std::vector<Region> regions;
  for (unsigned number : sites) {
    // The fields of one struct may lie side by side without overlapping.
    if (regions.empty() || sweeps[number].lowest > regions.back().end)
      regions.push_back({sweeps[number].lowest});
    Region &region = regions.back();
    region.end = std::max(region.end, llvm::SaturatingAdd<uint64_t>(sweeps[number].highest,
                                                                    kernel.sites[number].bytes));
    region.sites.push_back(number);
  }
  return regions;
}

Geometry geometryOf(const Kernel &kernel, const Scenario &scenario, const Run &run,
                    const Device &device) {
  double blocks = static_cast<double>(scenario.grid[0]) * scenario.grid[1] * scenario.grid[2];
  unsigned warps =
      llvm::divideCeil(scenario.block[0] * scenario.block[1] * scenario.block[2], warpSize);
  unsigned warpsOfSm = device.warpsPerSm;
  if (unsigned registers = llvm::alignTo(kernel.work.registers, registerUnit))
    warpsOfSm = std::min(warpsOfSm, registersOfSm / schedulers / warpSize / registers * schedulers);
  double shared =
      std::max<double>(kernel.work.sharedBytes + allocationsOf(kernel, scenario).dynamicSharedBytes,
                       usedBytes(kernel, run, Space::Shared));
  shared = std::min(shared + reservedShared, device.sharedKiB * kiB);
  double resident =
      std::min({static_cast<double>(std::min(device.blocksPerSm, warpsOfSm / warps)),
                std::floor(device.sharedKiB * kiB / shared), std::ceil(blocks / device.sms)});
  resident = std::max(resident, 1.0);
  return {.grid = scenario.grid,
          .blocks = blocks,
          .warpsOfBlock = static_cast<double>(warps),
          .resident = resident,
          .wave = std::min(resident * device.sms, blocks),
          .l1Bytes = device.l1KiB * kiB - reservedL1 - resident * shared,
          .localBytes = usedBytes(kernel, run, Space::Local)};
}

} // namespace warplint::engine
