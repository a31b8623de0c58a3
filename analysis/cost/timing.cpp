// Each unit's time is its demand over its rate, and the time of the warps that follow one another
// in one place is their latency. All constants are from kernels/rates.cu on an H100.

#include "analysis/cost/timing.h"

#include "analysis/cost/sum.h"
#include "analysis/hardware/blocks.h"

#include <cmath>

namespace warplint::engine {
namespace {

/// Times at L2, in that of a sector that is read with its whole line. Reads take the longer of
/// their sectors and their lines, and writes the sum.
constexpr double l2ReadLine = 1.8, l2WriteLine = 1.8, l2WriteSector = 1.6, l2Merge = 0.4;
/// By kernels/micro/stores.cu.
constexpr double l2Fill = 14;
/// However little of a line is wanted, DRAM takes the time of so many sectors for it.
constexpr double dramLine = 2.3;
/// An SM's cycles on its way to L2.
constexpr double portReadSector = 0.5, portReadLine = 1, portWriteSector = 1, portWriteLine = 2;
/// Cycles of the constant cache for each address.
constexpr double constantPass = 2;
constexpr double schedulers = 4;
/// Two units of equal time take 2^(1/4) of it together, and a unit and latency 2^(1/2).
constexpr double unitOverlap = 4, latencyOverlap = 2;

double norm(llvm::ArrayRef<double> times, double power) {
  double sum = 0;
  for (double time : times)
    sum += std::pow(time, power);
  return std::pow(sum, 1 / power);
}

/// A scheduler loses slots when its warps wait for one pipe, so the schedulers and the slower pipes
/// add up as units do. By kernels/micro/mixes.cu. The float pipe takes all that they can issue, and
/// tensor cores and shuffles work on their own.
double arithmeticCycles(const Workload &workload, const Device &device) {
  auto count = [&](Pipe pipe) { return workload.instructions[static_cast<size_t>(pipe)]; };
  auto rate = [&](Pipe pipe) { return device.perCycle[static_cast<size_t>(pipe)]; };
  auto cycles = [&](Pipe pipe) { return count(pipe) / rate(pipe); };
  double issue = std::max(sumOf(workload.instructions) / schedulers,
                          (count(Pipe::Float) + count(Pipe::Multiply)) / rate(Pipe::Float));
  return std::max({norm({issue, cycles(Pipe::Multiply), cycles(Pipe::Logic), cycles(Pipe::Double),
                         cycles(Pipe::Special)},
                        unitOverlap),
                   cycles(Pipe::Tensor), cycles(Pipe::Shuffle)});
}

Timing timeOf(const Workload &workload, const Device &device, const Demand &all, const Demand &sm,
              double waiting) {
  double cycle = 1 / device.gigahertz;

  double dram = std::max(all.dramReads + all.dramWrites, all.dramLines * dramLine) * sectorBytes /
                device.dramGBPerSecond;
  double l2Sectors = std::max(all.l2Reads, all.l2ReadLines * l2ReadLine) +
                     all.l2WriteLines * l2WriteLine +
                     (all.l2Writes + all.l2Atomics) * l2WriteSector + all.l2Merges * l2Merge +
                     all.l2Fills * l2Fill;
  double port = std::max({sm.l2Reads * portReadSector, sm.l2ReadLines * portReadLine,
                          sm.l2Writes * portWriteSector, sm.l2WriteLines * portWriteLine});
  double l2 = std::max({l2Sectors * sectorBytes / device.l2GBPerSecond, port * cycle,
                        all.queuedAtomics * device.atomicNanoseconds});
  double shared = sm.sharedCycles + workload.instructions[static_cast<size_t>(Pipe::Shuffle)];
  double l1 = std::max(sm.l1Cycles + shared, sm.constantCycles * constantPass) * cycle;
  double arithmetic = arithmeticCycles(workload, device) * cycle;
  constexpr auto tensorPipe = static_cast<size_t>(Pipe::Tensor);
  double tensor = workload.instructions[tensorPipe] / device.perCycle[tensorPipe] * cycle;
  double latency = (workload.serialCycles + waiting) * cycle;
  double starts = workload.geometry.blocks * device.blockNanoseconds;

  std::array<std::pair<double, Limit>, 6> limits{{
      {dram, Limit::Dram},
      {l2, Limit::L2},
      {l1, 2 * shared * cycle > l1 ? Limit::Shared : Limit::L1},
      {arithmetic, tensor >= arithmetic ? Limit::Tensor : Limit::Arithmetic},
      {latency, Limit::Latency},
      {device.launchNanoseconds, Limit::Launch},
  }};
  double running = norm({norm({dram, l2, l1, arithmetic}, unitOverlap), latency}, latencyOverlap);
  return {device.launchNanoseconds + std::max(running, starts),
          starts > running ? Limit::Launch : std::ranges::max(limits).second, all};
}

} // namespace

Timer::Timer(const Workload &workload, const Device &device, Demand SiteLoad::*base)
    : workload(workload), device(device), base(base), rounds(workload.sites.size()) {
  for (const SiteLoad &site : workload.sites) {
    all = all + site.*base;
    sm = sm + site.*base * site.smShare;
  }
  for (auto [number, round] : llvm::enumerate(workload.loadRounds)) {
    waiting += waits.emplace_back(waitingCycles(round, {}));
    for (unsigned site : round.sites)
      rounds[site] = number;
  }
}

/// A round takes the latency of the slowest place that one of its loads goes to.
double Timer::waitingCycles(const LoadRound &round, llvm::ArrayRef<unsigned> cured) const {
  double passes = 0, atL2 = 0, atDram = 0;
  for (unsigned number : round.sites) {
    const SiteLoad &site = workload.sites[number];
    const Demand &demand = llvm::binary_search(cured, number) ? site.cured : site.*base;
    // Cured local memory makes no requests.
    if (demand.l1Sectors > 0)
      passes = std::max(passes, site.requests * site.serialShare / round.trips);
    atL2 += demand.l2Waits * site.serialShare;
    atDram += demand.dramWaits * site.serialShare;
  }
  atL2 = std::min(atL2, passes);
  atDram = std::min(atDram, atL2);
  auto wait = [&](double latency) { return std::max(latency - round.hiddenCycles, 0.0); };
  return (passes - atL2) * wait(device.l1Latency) + (atL2 - atDram) * wait(device.l2Latency) +
         atDram * wait(device.dramLatency);
}

Timing Timer::time(llvm::ArrayRef<unsigned> cured) const {
  Demand allThen = all, smThen = sm;
  double waitingThen = waiting;
  llvm::DenseSet<unsigned> changed;
  for (unsigned number : cured) {
    const SiteLoad &site = workload.sites[number];
    Demand change = site.cured + site.*base * -1;
    allThen = allThen + change;
    smThen = smThen + change * site.smShare;
    if (std::optional<unsigned> round = rounds[number]; round && changed.insert(*round).second)
      waitingThen += waitingCycles(workload.loadRounds[*round], cured) - waits[*round];
  }
  return timeOf(workload, device, allThen, smThen, waitingThen);
}

} // namespace warplint::engine
