#include "analysis/warp/run.h"

#include "analysis/warp/interpreter.h"

#include <cmath>

namespace warplint::engine {
namespace {

constexpr unsigned maxSamples = 256;

double volumeOf(const WarpSet &warps) {
  double volume = 1;
  for (const Progression &axis : warps)
    volume *= axis.count;
  return volume;
}

/// Splits `warps` by the remainder of the first symbol that asked for a stride, if one did.
bool splitByStride(const WarpSet &warps, const Box &box, std::vector<WarpSet> &work) {
  for (unsigned s = 0; s < launchSymbols; ++s) {
    uint64_t stride = box.symbols[s].wantedStride;
    if (stride == 1)
      continue;
    const Progression &axis = warps[s];
    for (uint64_t n = std::min(stride, axis.count); n-- > 0;)
      work.emplace_back(warps)[s] = {axis.first + n * axis.stride, axis.stride * stride,
                                     (axis.count - n + stride - 1) / stride};
    return true;
  }
  return false;
}

/// Adds what the box has left of `warps`, in slabs that are as large as can be.
void addRemainder(WarpSet warps, const Box &box, std::vector<WarpSet> &work) {
  for (unsigned s = launchSymbols; s-- > 0;) {
    Progression &axis = warps[s];
    uint64_t done = box.symbols[s].extent;
    if (done < axis.count)
      work.emplace_back(warps)[s] = {axis.first + done * axis.stride, axis.stride,
                                     axis.count - done};
    axis.count = done;
  }
}

/// The `n`th of a sequence of warps that spreads evenly over `sets` however early it is cut off.
WarpSet sampleOf(llvm::ArrayRef<WarpSet> sets, double volume, unsigned n) {
  // Multiples of roots of different primes fill the unit cube evenly, and follow no integer period.
  auto fraction = [&](double prime) { return std::fmod(0.5 + n * std::sqrt(prime), 1.0); };
  double position = fraction(2) * volume;
  while (sets.size() > 1 && (position -= volumeOf(sets.front())) >= 0)
    sets = sets.drop_front();
  WarpSet warp = sets.front();
  constexpr std::array primes{3, 5, 7, 11};
  for (unsigned s = 0; s < launchSymbols; ++s) {
    Progression &axis = warp[s];
    auto index = static_cast<uint64_t>(fraction(primes[s]) * axis.count);
    axis = {axis.first + std::min(index, axis.count - 1) * axis.stride, 1, 1};
  }
  return warp;
}

/// Lets some warps stand for all of `sets`, as many as the steps that are left allow.
void sample(Interpreter &interpreter, Run &run, llvm::ArrayRef<WarpSet> sets, uint64_t budget) {
  double volume = 0;
  for (const WarpSet &warps : sets)
    volume += volumeOf(warps);
  run.sampled = true;
  unsigned samples = 0;
  uint64_t allowance = budget / 8;
  do {
    WarpSet warp = sampleOf(sets, volume, samples++);
    run.tally.sweeps.start(warp);
    interpreter.runWarps(warp, run.steps + allowance / 2, run.steps + allowance * 4);
  } while (samples < std::min<double>(maxSamples, volume) && run.steps + allowance < budget &&
           !run.endlessLoop);
  double weight = std::round(volume / samples);
  run.tally.commit(weight < 0x1p63 ? static_cast<Weight>(weight) : tooMany);
}

} // namespace

Run runLaunch(const Code &code, llvm::ArrayRef<Site> sites, const Scenario &scenario,
              const Limits &limits) {
  Run run(sites.size());
  run.branches.resize(code.blocks.size());

  run.tally.isCoarse = limits.isCoarse;
  Interpreter interpreter(code, sites, scenario, limits.shortcuts, run);

  uint64_t threads = uint64_t{scenario.block[0]} * scenario.block[1] * scenario.block[2];
  WarpSet all;
  for (unsigned axis = 0; axis < 3; ++axis)
    all[axis + 1].count = scenario.grid[axis];
  std::vector<WarpSet> work;
  if (threads % warpSize != 0)
    work.emplace_back(all)[0] = {threads / warpSize, 1, 1};
  if (threads >= warpSize)
    work.emplace_back(all)[0] = {0, 1, threads / warpSize};

  uint64_t exactSteps = limits.steps / 4 * 3;
  while (!work.empty() && run.steps < exactSteps && !run.endlessLoop) {
    if (limits.isCancelled && limits.isCancelled()) {
      run.cutShort = true;
      return run;
    }
    WarpSet warps = work.back();
    work.pop_back();
    run.tally.sweeps.start(warps);
    const Box &box = interpreter.runWarps(warps, exactSteps, limits.steps);
    if (splitByStride(warps, box, work)) {
      run.tally.discard();
      continue;
    }
    for (unsigned s = 0; s < launchSymbols; ++s)
      run.tally.repeat(0, s, box.symbols[s].extent);
    run.steps += run.tally.commit(1);
    addRemainder(warps, box, work);
  }
  if (!work.empty())
    sample(interpreter, run, work, limits.steps);
  run.assumed = interpreter.assumed();
  return run;
}

} // namespace warplint::engine
