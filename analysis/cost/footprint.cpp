#include "analysis/cost/footprint.h"

#include "analysis/hardware/blocks.h"

#include <cmath>
#include <numeric>

namespace warplint::engine {
namespace {

using Axis = Lattice::Axis;

/// Each sample is held against all lattices, so many of those get fewer.
constexpr size_t fewestSamples = 16, mostSamples = 128, comparisons = 16384;
/// No array is longer. It keeps sums of steps in range, whatever a kernel computes.
constexpr int64_t longestSpan = int64_t{1} << 48;
/// Bounds how often all lattices together may cover one byte. Past it, two axes are merged into
/// one, which is approximate.
constexpr double allOverlaps = 2048;

/// A lattice whose steps rise, from one that is longer than its run.
struct Nested {
  int64_t start = 0, run = 0;
  llvm::SmallVector<Axis, 4> axes;
  /// The distance from its first byte to its end, with none, one, two ... of its axes.
  llvm::SmallVector<int64_t, 5> spans;
  double runs = 1;
};

/// Drops what repeats nothing, turns steps upward, and sorts them.
llvm::SmallVector<Axis, 8> risingAxes(const Lattice &lattice, int64_t &start) {
  llvm::SmallVector<Axis, 8> axes;
  for (auto [step, count] : lattice.axes) {
    if (step == 0 || count < 2)
      continue;
    int64_t length = std::abs(std::clamp(step, -longestSpan, longestSpan));
    count = std::min<uint64_t>(count, longestSpan / length + 1);
    if (step < 0)
      start -= length * static_cast<int64_t>(count - 1);
    axes.push_back({length, count});
  }
  llvm::sort(axes, [](const Axis &a, const Axis &b) { return a.step < b.step; });
  return axes;
}

/// Joins the axes that continue one another: {4, 32} and {64, 3} make {4, 64}.
Nested nest(const Lattice &lattice, double deepestOverlap) {
  Nested nested{static_cast<int64_t>(lattice.start << 8) >> 8, static_cast<int64_t>(lattice.run)};
  int64_t span = nested.run;
  double overlap = 1;
  for (Axis axis : risingAxes(lattice, nested.start)) {
    int64_t growth = axis.step * static_cast<int64_t>(axis.count - 1);
    auto *continued = llvm::find_if(nested.axes, [&](const Axis &inner) {
      return axis.step % inner.step == 0 &&
             axis.step <= inner.step * static_cast<int64_t>(inner.count);
    });
    double depth = std::min<double>(axis.count, llvm::divideCeil(span, axis.step));
    if (axis.step <= nested.run) {
      nested.run += growth;
    } else if (continued != nested.axes.end()) {
      continued->count += growth / continued->step;
    } else if (overlap * depth > deepestOverlap) {
      // Merge the axis into the inner one: the same number of runs, spread evenly over the same
      // span, and no closer than the steps' common divisor.
      Axis &inner = nested.axes.back();
      int64_t length = inner.step * static_cast<int64_t>(inner.count - 1) + growth;
      double product = static_cast<double>(inner.count) * static_cast<double>(axis.count);
      int64_t unit = std::gcd(inner.step, axis.step), units = length / unit;
      inner.step = unit * std::max<int64_t>(std::llround(static_cast<double>(units) / product), 1);
      inner.count = length / inner.step + 1;
      if (inner.step <= nested.run) {
        nested.run += length;
        nested.axes.pop_back();
      }
    } else {
      overlap *= depth;
      nested.axes.push_back(axis);
    }
    span += growth;
  }
  nested.spans.push_back(nested.run);
  for (auto [step, count] : nested.axes) {
    nested.spans.push_back(nested.spans.back() + step * static_cast<int64_t>(count - 1));
    nested.runs *= static_cast<double>(count);
  }
  return nested;
}

/// How the runs of lattices cover one line.
struct Cover {
  int64_t line = 0;
  /// With repeats.
  std::array<double, sectorsOfLine> bytes{};
  std::array<uint32_t, sectorsOfLine> masks{};

  void addRun(int64_t start, int64_t length) {
    auto from = static_cast<unsigned>(std::clamp<int64_t>(start - line, 0, lineBytes));
    auto end = static_cast<unsigned>(std::clamp<int64_t>(start - line + length, 0, lineBytes));
    while (from < end) {
      unsigned sector = from / sectorBytes, offset = from % sectorBytes;
      unsigned count = std::min<unsigned>(end - from, sectorBytes - offset);
      bytes[sector] += count;
      masks[sector] |= llvm::maskTrailingOnes<uint32_t>(count) << offset;
      from += count;
    }
  }

  /// The part of the lattice that its first `depth` axes make from `start`.
  void add(const Nested &lattice, size_t depth, int64_t start) {
    if (start >= line + lineBytes || start + lattice.spans[depth] <= line)
      return;
    if (depth == 0)
      return addRun(start, lattice.run);
    auto [step, count] = lattice.axes[depth - 1];
    int64_t first = std::max<int64_t>((line - start - lattice.spans[depth - 1]) / step, 0);
    int64_t last = std::min((line + lineBytes - start) / step, static_cast<int64_t>(count - 1));
    for (int64_t n = first; n <= last; ++n)
      add(lattice, depth - 1, start + n * step);
  }
};

/// The part of one line's bytes, sectors and pairs that is credited to `own`, in proportion to its
/// share of the bytes of `all`.
Footprint shareOf(const Cover &own, const Cover &all) {
  auto share = [&](unsigned first, unsigned count) {
    auto sum = [&](const Cover &cover) {
      return std::accumulate(&cover.bytes[first], &cover.bytes[first] + count, 0.0);
    };
    return sum(own) / std::max(sum(all), 1.0);
  };
  Footprint result{.pairs = share(0, 2) + share(2, 2), .lines = share(0, sectorsOfLine)};
  for (unsigned s = 0; s < sectorsOfLine; ++s) {
    double part = share(s, 1);
    result.sectors += part;
    result.bytes += part * std::popcount(all.masks[s]);
    result.partialSectors += all.masks[s] == ~uint32_t{0} ? 0 : part;
  }
  return result;
}

/// The `n`th of a sequence that fills the unit cube evenly: multiples of the roots of primes.
double evenly(unsigned n, size_t dimension) {
  constexpr std::array primes{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};
  double multiple = 0.5 + n * std::sqrt(primes[dimension % primes.size()]);
  return multiple - std::floor(multiple);
}

/// The most lines that one run can touch.
double linesOfRun(const Nested &lattice) {
  return std::ceil(static_cast<double>(lattice.run - 1) / lineBytes) + 1;
}

} // namespace

llvm::SmallVector<Lattice, 1> latticesOf(llvm::ArrayRef<int64_t> offsets, unsigned bytes) {
  llvm::SmallVector<int64_t, warpSize> starts(offsets);
  llvm::sort(starts);
  starts.erase(llvm::unique(starts), starts.end());
  auto distance = [&](size_t from, size_t to) {
    return static_cast<uint64_t>(starts[to]) - static_cast<uint64_t>(starts[from]);
  };
  Lattice shape{.run = bytes};
  while (starts.size() > 1) {
    // Find the longest row length such that `starts` consists of rows with one constant step.
    uint64_t step = distance(0, 1);
    size_t row = starts.size();
    for (size_t n = 1; n < starts.size(); ++n)
      if (distance(n - 1, n) != step)
        row = std::gcd(row, n);
    if (row == 1)
      break;
    shape.axes.push_back({static_cast<int64_t>(step), row});
    for (size_t n = 0; n * row < starts.size(); ++n)
      starts[n] = starts[n * row];
    starts.resize(starts.size() / row);
  }
  llvm::SmallVector<Lattice, 1> lattices;
  for (int64_t start : starts)
    if (Lattice *last = lattices.empty() ? nullptr : &lattices.back();
        last && last->start + last->run == static_cast<uint64_t>(start))
      last->run += bytes;
    else
      lattices.emplace_back(shape).start = start;
  return lattices;
}

Footprint Footprint::packed(double bytes) {
  return {bytes, bytes / sectorBytes, bytes / (2 * sectorBytes), bytes / lineBytes, 0};
}

Footprint operator+(const Footprint &a, const Footprint &b) {
  return {a.bytes + b.bytes, a.sectors + b.sectors, a.pairs + b.pairs, a.lines + b.lines,
          a.partialSectors + b.partialSectors};
}

Footprint operator*(const Footprint &a, double factor) {
  return {a.bytes * factor, a.sectors * factor, a.pairs * factor, a.lines * factor,
          a.partialSectors * factor};
}

Footprint footprintOf(llvm::ArrayRef<Lattice> lattices) {
  std::vector<Nested> all;
  double size = 0;
  for (const Lattice &lattice : lattices) {
    const Nested &nested =
        all.emplace_back(nest(lattice, std::max(allOverlaps / lattices.size(), 2.0)));
    size += nested.runs * linesOfRun(nested);
  }
  size_t samples = std::clamp(comparisons / (all.size() + 1), fewestSamples, mostSamples);
  Footprint sum;
  double passed = 0;
  unsigned n = 0;
  for (const Nested &lattice : all) {
    passed += lattice.runs * linesOfRun(lattice);
    for (; n < samples && (n + 0.5) / samples * size < passed; ++n) {
      int64_t start = lattice.start;
      for (auto [dimension, axis] : llvm::enumerate(lattice.axes))
        start += axis.step * static_cast<int64_t>(evenly(n, dimension + 1) * axis.count);
      int64_t first = start & -int64_t{lineBytes};
      auto lines = static_cast<int64_t>(llvm::divideCeil(start + lattice.run - first, lineBytes));
      // The ends of a run differ most from its other lines, so they are always looked at.
      auto take = [&](int64_t number, int64_t weight) {
        Cover own{first + number * lineBytes}, whole = own;
        own.addRun(start, lattice.run);
        for (const Nested &other : all)
          whole.add(other, other.axes.size(), other.start);
        sum = sum + shareOf(own, whole) * (static_cast<double>(weight) / linesOfRun(lattice));
      };
      take(0, 1);
      if (lines > 1)
        take(lines - 1, 1);
      if (lines > 2)
        take(1 + static_cast<int64_t>(evenly(n, 0) * static_cast<double>(lines - 2)), lines - 2);
    }
  }
  return sum * (size / samples);
}

} // namespace warplint::engine
