#include "analysis/cost/recorded.h"

#include "analysis/report/recorded_counts.h"

#include <llvm/IR/Instruction.h>

namespace warplint::engine {

namespace {

bool dependsOnData(const Doubt &doubt) {
  return doubt.opaque != 0 || (doubt.sources & (source::data | source::unmodelled)) != 0;
}

/// The recorder sees neither constant memory nor textures, and counts copies otherwise.
bool isRecordable(const Site &site) {
  return site.space != Space::Constant && site.space != Space::Texture && !site.length &&
         site.kind != Site::Kind::AsyncCopy && !site.destination;
}

} // namespace

RecordedSites recordedSitesOf(const Kernel &kernel, const Forecast &forecast) {
  RecordedSites sites(kernel.sites.size());
  const std::shared_ptr<const RecordedCounts> &counts = forecast.scenario.launch->background.counts;
  if (!counts)
    return sites;
  RecordedCounts left = *counts;
  for (auto [site, description, prediction, own] :
       llvm::zip(kernel.sites, kernel.descriptions, forecast.sites, sites)) {
    if (!description.offset)
      return RecordedSites(sites.size());
    auto found = left.extract({*description.offset, site.space, site.op});
    if (isRecordable(site) &&
        (dependsOnData(prediction.control) || dependsOnData(prediction.address)))
      own = found ? found.mapped() : Counts();
  }
  bool isOtherCode = llvm::any_of(left, [](const auto &entry) { return entry.second.lanes != 0; });
  return isOtherCode ? RecordedSites(sites.size()) : sites;
}

bool correctCensus(Census &census, const PreparedKernel &prepared, const Forecast &forecast,
                   const RecordedSites &recorded) {
  if (llvm::none_of(recorded, [](const auto &counts) { return counts.has_value(); }))
    return false;
  const Kernel &kernel = prepared.kernel;
  const std::vector<Block> &blocks = prepared.code.blocks;
  llvm::DenseMap<const llvm::BasicBlock *, Attendance *> attendances;
  for (auto [work, attendance] : llvm::zip(kernel.work.blocks, census.blocks))
    attendances[work.block] = &attendance;

  std::vector<std::optional<double>> measured(blocks.size());
  for (auto [number, counts] : llvm::enumerate(recorded))
    if (counts && dependsOnData(forecast.sites[number].control)) {
      std::optional<double> &times = measured[prepared.code.siteBlocks[number]];
      times = std::max<double>(times.value_or(0), counts->requests);
    }
  std::vector<double> factors(blocks.size(), 1);
  bool isEachLoopMeasured = true;
  // An inner loop comes after the one around it, and overrides its factor.
  for (auto [header, loop] : llvm::enumerate(blocks)) {
    double most = 0, counted = 0;
    for (size_t n = header; n < loop.loopEnd;
         n = std::max<size_t>(n + 1, n > header ? blocks[n].loopEnd : 0))
      if (const Attendance *seen = attendances.lookup(blocks[n].origin);
          seen && measured[n] && (n == header || blocks[n].loopEnd == 0)) {
        most = std::max(most, *measured[n]);
        counted = std::max(counted, seen->times);
      }
    if (loop.loopEnd == 0 || llvm::none_of(loop.exitDeciders, [&](unsigned decider) {
          return dependsOnData(forecast.run.branches[decider]);
        }))
      continue;
    if (counted > 0)
      std::fill(&factors[header], &factors[loop.loopEnd - 1] + 1, most / counted);
    else if (const Attendance *seen = attendances.lookup(loop.origin); seen && seen->times > 0)
      isEachLoopMeasured = false;
  }
  for (auto [block, times, factor] : llvm::zip(blocks, measured, factors))
    if (Attendance *seen = attendances.lookup(block.origin); seen && seen->times > 0) {
      seen->times = times.value_or(seen->times * factor);
      seen->warps = std::min(std::max(seen->times, 1.0), seen->warps);
      seen->blocks = std::min(seen->blocks, seen->warps);
      seen->isRetried = false;
    }
  return isEachLoopMeasured;
}

} // namespace warplint::engine
