#include "analysis/cost/geometry.h"

#include "analysis/cost/allocations.h"
#include "analysis/hardware/occupancy.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace warplint::engine {
namespace {

constexpr double kiB = 1024;
/// L1 that holds no lines.
constexpr double reservedL1 = 16 * kiB;

/// Dynamic shared memory and local frames have no declared size, but what is used of them is seen.
double usedBytes(const Kernel &kernel, const Run &run, Space space) {
  std::vector<unsigned> sites;
  for (auto [number, site] : llvm::enumerate(kernel.sites))
    if (site.space == space && site.kind != Site::Kind::Remote)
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
  double used = std::max<double>(static_cast<double>(kernel.work.sharedBytes) +
                                     allocationsOf(kernel, scenario).dynamicSharedBytes,
                                 usedBytes(kernel, run, Space::Shared));
  auto bytes = static_cast<unsigned>(std::min(used, device.sharedKiB * kiB));
  double shared = std::min<double>(allocatedShared(device, bytes), device.sharedKiB * kiB);
  double capacity = std::max(residentBlocks(device, warps, kernel.work.registers, bytes), 1U);
  double resident = std::clamp(std::ceil(blocks / device.sms), 1.0, capacity);
  return {.grid = scenario.grid,
          .blocks = blocks,
          .warpsOfBlock = static_cast<double>(warps),
          .resident = resident,
          .wave = std::min(resident * device.sms, blocks),
          .capacity = capacity,
          .l1Bytes = device.l1KiB * kiB - reservedL1 - resident * shared,
          .localBytes = usedBytes(kernel, run, Space::Local)};
}

} // namespace warplint::engine
