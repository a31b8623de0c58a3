#include "analysis/cost/workload.h"

#include "analysis/cost/site_demands.h"
#include "analysis/cost/sum.h"
#include "support/wording.h"

#include <llvm/IR/Instruction.h>

#include <cmath>

namespace warplint::engine {
namespace {

/// The threads of a launch whose size is unknown. Its start and its last wave then hardly count.
constexpr double nominalThreads = 1 << 24;
/// What an instruction takes longer when it is first fetched, by kernels/rates.cu.
constexpr double fetchCycles = 5.4;

/// The blocks that run the basic block with the most instructions. Under an assumed `n`, a guard
/// `i < n` may leave most of an assumed grid idle.
double busyBlocks(const Work &work, const Census &census) {
  double most = 0, blocks = 1;
  for (auto [block, attendance] : llvm::zip(work.blocks, census.blocks))
    if (double each =
            attendance.times / std::max(attendance.blocks, 1.0) * sumOf(block.instructions);
        each > most) {
      most = each;
      blocks = attendance.blocks;
    }
  return blocks;
}

/// Where one pass over some code falls, when `attendance` makes all of them.
struct Shares {
  double sm = 0, serial = 0;
};

Shares sharesOf(const Attendance &attendance, const Geometry &geometry, const Device &device) {
  if (attendance.times == 0)
    return {};
  // A block stays until its last warp ends, so a warp that works alone holds the whole place.
  return {std::ceil(attendance.blocks / device.sms) / attendance.blocks,
          std::max(attendance.blocks / geometry.wave, 1.0) / attendance.warps};
}

} // namespace

Workload workloadOf(const PreparedKernel &prepared, const Forecast &forecast, const Census &census,
                    const Device &device) {
  const Kernel &kernel = prepared.kernel;
  const Scenario &scenario = forecast.scenario;
  Workload workload{.loadRounds = kernel.work.loadRounds, .guessesTrips = census.guessesTrips};
  double blocks = static_cast<double>(scenario.grid[0]) * scenario.grid[1] * scenario.grid[2];
  double scale = 1;
  if (!isKnown(scenario.launch->grid)) {
    blocks = std::ceil(nominalThreads / scenario.block[0] / scenario.block[1] / scenario.block[2]);
    scale = blocks / busyBlocks(kernel.work, census);
    workload.assumptions.emplace_back("a launch that fills the GPU");
  }
  for (const AssumedValue &value : census.assumed)
    if (value.kind == ValueKind::Integer)
      workload.assumptions.push_back(describe(value, *kernel.explainer));
  if (census.guessesTrips)
    workload.assumptions.emplace_back("a few dozen trips of each loop that ends on data");
  const Geometry &geometry = workload.geometry =
      geometryOf(kernel, scenario, forecast.run, device, blocks);

  struct Scaled {
    double factor = 0, times = 0;
    Shares shares;
    bool isRetried = false;
  };
  llvm::DenseMap<const llvm::BasicBlock *, Scaled> byBlock;
  for (auto [work, seen] : llvm::zip(kernel.work.blocks, census.blocks)) {
    double factor = seen.times > 0 ? std::min(scale, blocks / seen.blocks) : 0;
    Attendance all{seen.times * factor, seen.warps * factor, seen.blocks * factor};
    Shares shares = sharesOf(all, geometry, device);
    byBlock[work.block] = {factor, seen.times, shares, seen.isRetried};
    for (auto [sum, each] : llvm::zip(workload.instructions, work.instructions))
      sum += each * all.times * shares.sm;
    workload.serialCycles += work.cycles * all.times * shares.serial;
    workload.serialCycles += seen.times > 0 ? fetchCycles * sumOf(work.instructions) : 0;
  }
  workload.serialCycles += (blocks / geometry.wave - 1) * device.turnover;

  std::vector<double> passes;
  passes.reserve(kernel.sites.size());
  for (const Site &site : kernel.sites)
    passes.push_back(byBlock.lookup(site.at->getParent()).times);
  SiteDemands demands = demandsOf(prepared, forecast, passes, geometry, device, scale);
  workload.sites = std::move(demands.sites);
  workload.arrays = std::move(demands.arrays);
  for (auto [site, load] : llvm::zip(kernel.sites, workload.sites)) {
    Scaled block = byBlock.lookup(site.at->getParent());
    if (block.isRetried && load.requests > block.times)
      block.factor *= block.times / load.requests;
    load.requests *= block.factor;
    load.smShare = block.shares.sm;
    load.serialShare = block.shares.serial;
    for (Demand *demand : {&load.actual, &load.cured, &load.least, &load.most})
      *demand = *demand * block.factor;
  }
  for (const SiteGroup &group : prepared.groups)
    workload.accesses.push_back(group.sites);
  return workload;
}

} // namespace warplint::engine
