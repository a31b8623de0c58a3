#include "analysis/cost/workload.h"

#include "analysis/cost/site_demands.h"
#include "analysis/cost/sum.h"
#include "analysis/kernel/primitives.h"
#include "support/wording.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <cmath>

namespace warplint::engine {
namespace {

/// What an instruction takes longer when it is first fetched, by kernels/rates.cu.
constexpr double fetchCycles = 5.4;

/// `match.any` takes as long as a special function for each different value, by
/// kernels/micro/atomics.cu. Data is taken to have so many.
constexpr unsigned usualMatchedValues = 16;

/// Shared memory has no atomic on floats. A loop compares and swaps instead, and each lane that
/// meets another goes round again, for so many passes. By kernels/micro/atomics.cu.
constexpr double passesOfRetry = 3;

bool addsFloats(const Site &site) {
  const auto *atomic = llvm::dyn_cast<llvm::AtomicRMWInst>(site.at);
  return atomic && atomic->isFloatingPointOperation();
}

/// Of all executions that an `Attendance` counts, the share on the busiest SM, and the share that
/// runs one after another in one warp slot.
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
                    const RecordedSites &recorded, const Device &device) {
  const Kernel &kernel = prepared.kernel;
  const Scenario &scenario = forecast.scenario;
  Workload workload{.loadRounds = kernel.work.loadRounds, .guessesTrips = census.guessesTrips};
  std::vector<AssumedValue> integers;
  llvm::copy_if(census.assumed, std::back_inserter(integers),
                [](const AssumedValue &value) { return value.kind == ValueKind::Integer; });
  workload.assumptions = describeChoice(scenario, integers, *kernel.explainer);
  if (census.guessesTrips)
    workload.assumptions.emplace_back("a few dozen trips of each loop that ends on data");
  const Geometry &geometry = workload.geometry = geometryOf(kernel, scenario, forecast.run, device);

  llvm::DenseMap<const llvm::BasicBlock *, Attendance> byBlock;
  for (auto [work, seen] : llvm::zip(kernel.work.blocks, census.blocks)) {
    Shares shares = sharesOf(seen, geometry, device);
    byBlock[work.block] = seen;
    auto addTo = [&](std::array<double, pipeCount> &instructions, double &cycles) {
      for (auto [sum, each] : llvm::zip(instructions, work.instructions))
        sum += each * seen.times * shares.sm;
      cycles += work.cycles * seen.times * shares.serial;
    };
    addTo(workload.instructions, workload.serialCycles);
    if (seen.hasGuessedTrips)
      addTo(workload.guessedInstructions, workload.guessedCycles);
    workload.serialCycles += seen.times > 0 ? fetchCycles * sumOf(work.instructions) : 0;
  }
  for (const llvm::Instruction &instruction : llvm::instructions(*kernel.function))
    if (primitiveOf(&instruction) == Primitive::Match) {
      auto seen = forecast.run.matchedValues.find(&instruction);
      Attendance attendance = byBlock.lookup(instruction.getParent());
      workload.instructions[static_cast<size_t>(Pipe::Special)] +=
          (seen == forecast.run.matchedValues.end() ? usualMatchedValues : seen->second) *
          attendance.times * sharesOf(attendance, geometry, device).sm;
    }
  workload.serialCycles += (geometry.blocks / geometry.wave - 1) * device.turnover;

  std::vector<double> passes;
  passes.reserve(kernel.sites.size());
  for (const Site &site : kernel.sites)
    passes.push_back(byBlock.lookup(site.at->getParent()).times);
  SiteDemands demands = demandsOf(prepared, forecast, passes, recorded, geometry, device);
  workload.sites = std::move(demands.sites);
  workload.arrays = std::move(demands.arrays);
  for (auto [site, load] : llvm::zip(kernel.sites, workload.sites)) {
    Attendance block = byBlock.lookup(site.at->getParent());
    Shares shares = sharesOf(block, geometry, device);
    load.smShare = shares.sm;
    load.serialShare = shares.serial;
    load.hasGuessedTrips = block.hasGuessedTrips;
    if (block.isRetried && load.requests > block.times)
      load.scale(block.times / load.requests);
    if (site.space == Space::Shared && site.op == Op::Atomic &&
        (block.isRetried || addsFloats(site)))
      for (Demand *demand : {&load.actual, &load.least, &load.most})
        demand->sharedCycles +=
            (passesOfRetry - 1) * std::max(demand->sharedCycles - load.cured.sharedCycles, 0.0);
  }
  for (const SiteGroup &group : prepared.groups)
    workload.accesses.push_back(group.sites);
  return workload;
}

} // namespace warplint::engine
