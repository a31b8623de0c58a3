#include "analysis/cost/cures.h"

#include <cmath>

namespace warplint::engine {
namespace {

/// From the start of a shuffle, or of a pass through shared memory, to the use of its result.
constexpr double exchangeCycles = 30;

/// Sectors of global memory, or wavefronts of shared.
double costOf(const Demand &demand) { return demand.l1Sectors + demand.sharedCycles; }

/// The demand of a site whose requests take `share` of the sectors or wavefronts that they do.
Demand demandAt(const SiteLoad &site, double share) {
  double actual = costOf(site.actual), ideal = costOf(site.cured), after = share * actual;
  if (actual == 0)
    return site.actual;
  if (after > ideal && after < actual)
    return site.cured + (site.actual + site.cured * -1) * ((after - ideal) / (actual - ideal));
  // The site still needs the same data, so what it takes from DRAM stays.
  Demand demand = after <= ideal ? site.cured : site.actual;
  double factor = after / std::max(after <= ideal ? ideal : actual, 1e-9);
  for (double Demand::*field : {&Demand::l1Sectors, &Demand::l1Cycles, &Demand::sharedCycles,
                                &Demand::l2Writes, &Demand::l2WriteLines})
    demand.*field *= factor;
  return demand;
}

/// Gives each request of the sites `count` more instructions.
void addInstructions(Cure &cure, llvm::ArrayRef<unsigned> sites, Pipe pipe, double count) {
  for (unsigned number : sites) {
    const SiteLoad &site = cure.workload.sites[number];
    cure.workload.instructions[static_cast<size_t>(pipe)] += count * site.requests * site.smShare;
  }
}

/// Each word is stored to shared memory and loaded again, at an address of its own.
void stage(Cure &cure, llvm::ArrayRef<unsigned> sites) {
  addInstructions(cure, sites, Pipe::Other, 2);
  addInstructions(cure, sites, Pipe::Logic, 2);
  for (unsigned number : sites) {
    SiteLoad &site = cure.workload.sites[number];
    site.cured.sharedCycles += 2 * std::max(site.requests, site.cured.l1Sectors / 4);
  }
  const Geometry &geometry = cure.workload.geometry;
  cure.workload.serialCycles += 2 * exchangeCycles * geometry.blocks / geometry.wave;
}

/// The launch has `lanes` times the blocks, and a warp makes that many times fewer trips. That pays
/// as far as the device has had room for more.
void addLanes(Workload &workload, double lanes, const Device &device) {
  Geometry &geometry = workload.geometry;
  double blocks = geometry.blocks * lanes, wave = std::min(geometry.capacity * device.sms, blocks);
  double waves = blocks / wave;
  double wavesBefore = geometry.blocks / geometry.wave;
  double serial = waves / (wavesBefore * lanes);
  double onSm = std::ceil(blocks / device.sms);
  double spread = onSm / (std::ceil(geometry.blocks / device.sms) * lanes);
  for (SiteLoad &site : workload.sites) {
    site.serialShare *= serial;
    site.smShare *= spread;
  }
  for (double &count : workload.instructions)
    count *= spread;
  double steps = std::log2(lanes);
  for (Pipe pipe : {Pipe::Shuffle, Pipe::Float})
    workload.instructions[static_cast<size_t>(pipe)] += steps * onSm * geometry.warpsOfBlock;
  workload.serialCycles = (workload.serialCycles - (wavesBefore - 1) * device.turnover) * serial +
                          (waves - 1) * device.turnover + waves * steps * exchangeCycles;
  geometry.blocks = blocks;
  geometry.wave = wave;
}

} // namespace

Cure cureOf(Workload workload, const std::vector<unsigned> &sites, const Remedy &remedy,
            const CostShares &shares, const Device &device) {
  Cure cure{std::move(workload), sites};
  for (auto [access, share] : shares)
    for (unsigned number : cure.workload.accesses[access]) {
      SiteLoad &site = cure.workload.sites[number];
      site.cured = demandAt(site, share);
      // Fewer lanes in a request make no fewer atomics on a word.
      if (!remedy.as<remedy::CombineAtomics>())
        site.cured.queuedAtomics = site.actual.queuedAtomics;
      cure.cured.push_back(number);
    }
  llvm::sort(cure.cured);
  cure.cured.erase(llvm::unique(cure.cured), cure.cured.end());

  const auto *padding = remedy.as<remedy::PadRows>();
  if (const auto *rows = remedy.as<remedy::ShareRows>())
    addLanes(cure.workload, rows->lanes, device);
  else if (remedy.as<remedy::StageTile>() || remedy.as<remedy::FlattenRecords>())
    stage(cure, sites);
  else if (remedy.as<remedy::Swizzle>() || (padding && padding->isSkew))
    addInstructions(cure, cure.cured, Pipe::Logic, 2);
  else if (const auto *atomics = remedy.as<remedy::CombineAtomics>())
    for (Pipe pipe : {Pipe::Shuffle, Pipe::Float})
      addInstructions(cure, sites, pipe, std::log2(atomics->lanes));
  return cure;
}

} // namespace warplint::engine
