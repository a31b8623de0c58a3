#include "analysis/cost/scopes.h"

#include "analysis/hardware/blocks.h"

#include <cmath>

namespace warplint::engine {
namespace {

/// Sweeps past so many lattices are left out, as are those that the tally did not keep.
constexpr size_t mostLattices = 1024;

double requestsOf(const Sweep &sweep) {
  double requests = 1;
  for (const Sweep::Stride &stride : sweep.strides)
    requests *= static_cast<double>(stride.extent);
  return requests;
}

uint64_t extentOf(const Sweep &sweep, unsigned symbol) {
  const auto *stride =
      llvm::find_if(sweep.strides, [&](const Sweep::Stride &it) { return it.symbol == symbol; });
  return stride != sweep.strides.end() ? stride->extent : 1;
}

struct Interval {
  uint64_t first = 0, end = 0;
};

/// The numbers of the first `extent` values of `axis` that lie in `values`.
Interval within(const Progression &axis, uint64_t extent, Interval values) {
  auto below = [&](uint64_t value) {
    return std::min(extent, llvm::divideCeil(value - std::min(value, axis.first), axis.stride));
  };
  return {below(values.first), below(values.end)};
}

} // namespace

Stream::Stream(const Kernel &kernel, const Run &run, const Geometry &geometry, const Region &region,
               llvm::ArrayRef<unsigned> sites, llvm::ArrayRef<double> sectors)
    : runs(run.tally.sweeps.runs), grid(geometry.grid), warpsOfBlock(geometry.warpsOfBlock),
      regionBytes(static_cast<double>(region.end - region.lowest)) {
  double heaviest = 0;
  for (unsigned number : sites) {
    const std::vector<Sweep> &sweeps = run.tally.sweeps.sites[number].kept;
    double requests = 0;
    for (const RequestClass &each : run.tally.sites[number].classes)
      requests += static_cast<double>(each.weight);
    allSectors += sectors[number];
    if (sweeps.empty() || requests == 0)
      continue;
    const Sweep &main = *std::ranges::max_element(sweeps, {}, requestsOf);
    if (double weight = requestsOf(main) * sectors[number] / requests; weight > heaviest) {
      heaviest = weight;
      for (auto [symbol, axis] : llvm::enumerate(runs[main.run]))
        centre[symbol] = axis.first + extentOf(main, symbol) / 2 * axis.stride;
    }
    for (const Sweep &sweep : sweeps) {
      const Pattern &pattern = run.tally.patterns[sweep.pattern];
      llvm::SmallVector<int64_t, warpSize> offsets;
      forEachLane(pattern.active, [&](unsigned lane) { offsets.push_back(pattern.offset[lane]); });
      parts.push_back(
          {&sweep,
           latticesOf(offsets, std::max({kernel.sites[number].bytes, pattern.copy.length, 1U})),
           sectors[number] / requests, sweep.visit == main.visit});
      deepest = std::max<unsigned>(deepest, llvm::count_if(sweep.strides, [](const auto &stride) {
                                     return stride.symbol >= launchSymbols;
                                   }));
    }
  }
}

Reach Stream::reach(const Scope &scope) const {
  std::array<Interval, launchSymbols> box;
  box[0] = scope.blocks == 0 ? Interval{centre[0], centre[0] + 1} : Interval{0, warpSize};
  double left = scope.blocks, copies = scope.blocks == 0 ? warpsOfBlock : 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    auto length = static_cast<uint64_t>(std::clamp<double>(std::round(left), 1, grid[axis]));
    uint64_t first = std::min(centre[axis + 1] / length * length, grid[axis] - length);
    box[axis + 1] = {first, first + length};
    copies *= grid[axis] / static_cast<double>(length);
    left /= grid[axis];
  }

  std::vector<Lattice> lattices;
  double seenSectors = 0;
  for (const Part &part : parts) {
    if ((scope.loops && !part.isMainVisit) || lattices.size() >= mostLattices)
      continue;
    const Sweep &sweep = *part.sweep;
    std::array<Interval, launchSymbols> inside;
    for (unsigned symbol = 0; symbol < launchSymbols; ++symbol)
      inside[symbol] = within(runs[sweep.run][symbol], extentOf(sweep, symbol), box[symbol]);
    if (llvm::any_of(inside, [](const Interval &it) { return it.first == it.end; }))
      continue;
    Lattice repeats{sweep.address};
    double requests = 1;
    for (auto [position, stride] : llvm::enumerate(sweep.strides)) {
      Interval values = stride.symbol < launchSymbols ? inside[stride.symbol]
                        : position < scope.loops.value_or(maxSymbols)
                            ? Interval{0, stride.extent}
                            : Interval{stride.extent / 2, stride.extent / 2 + 1};
      repeats.start += values.first * stride.step;
      repeats.axes.push_back({stride.step, values.end - values.first});
      requests *= static_cast<double>(values.end - values.first);
    }
    seenSectors += requests * part.sectorsOfRequest;
    for (const Lattice &lanes : part.lanes) {
      Lattice &lattice = lattices.emplace_back(lanes);
      lattice.start += repeats.start;
      lattice.axes.append(repeats.axes);
    }
  }
  if (seenSectors == 0)
    return {{}, Footprint::packed(allSectors * sectorBytes)};

  Footprint once = footprintOf(lattices);
  double factor = allSectors / seenSectors;
  if (scope.loops)
    return {once, once * factor};
  // Sweeps that were not kept count as new, but no scope can touch more than the whole array.
  factor = std::min(factor, copies * std::max(regionBytes / sectorBytes / once.sectors, 1.0));
  return {once * std::max(factor / copies, 1.0), once * factor};
}

} // namespace warplint::engine
