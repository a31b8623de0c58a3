#include "analysis/predict/sizer.h"

#include "analysis/predict/sizing.h"
#include "analysis/report/sizes.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/IR/Function.h>

#include <cmath>

namespace warplint::engine {
namespace {

using symbolic::LaunchFunction;
using symbolic::setSize;
using symbolic::valueIn;

/// An index that stays below this may be one within a tile, so its bound is not lowered to fit it.
constexpr double leastReach = 128;
constexpr std::array<double, 3> largestGrid{0x7fffffff, 65535, 65535};

/// For an argument that no unknown of the host stands for.
std::string keyOf(ArgumentPlace place) {
  return "(argument " + std::to_string(place.first) +
         (place.second == 0 ? "" : "+" + std::to_string(place.second)) + ")";
}

double volumeOf(const std::array<uint32_t, 3> &shape) {
  return 1.0 * shape[0] * shape[1] * shape[2];
}

/// Makes the scenario of one launch for a number of threads.
class Sizer {
public:
  Sizer(const Kernel &kernel, const Axes &axes, Bounds &bounds, const Launch &launch,
        double threads, bool raisesOffsets)
      : kernel(kernel), axes(axes), bounds(bounds), launch(launch), threads(threads),
        raisesOffsets(raisesOffsets), scenario(makeScenario(axes, launch, /*isFirstChoice=*/true)) {
  }

  Scenario make() {
    spreadGrid();
    const LaunchFunction *function = nullptr;
    Sizes sizes;
    // Of the calls that a launch stands for, the largest speaks for all.
    double most = 0;
    for (const auto &each : launch.background.functions)
      if (std::optional<Sizes> own = plausibleFor(*each, usualSizes(*each))) {
        Launch at = evaluate(*each, *own)->launch;
        double blocks = 1.0 * *at.grid[0] * *at.grid[1] * *at.grid[2];
        if (blocks > most) {
          most = blocks;
          function = each.get();
          sizes = std::move(*own);
        }
      }
    if (function)
      adopt(*function, sizes);
    stretchBounds();
    if (function)
      passOnBounds(*function, std::move(sizes));
    if (!isKnown(launch.grid))
      setSize(scenario.sizes, threadsKey, static_cast<int64_t>(threads));
    scenario.assume = [&kernel = kernel, &launch = launch, values = values](ArgumentPlace place) {
      return valueAt(kernel, launch, values, place);
    };
    return std::move(scenario);
  }

  bool hasDoubtfulOffset = false;

private:
  using Values = std::map<ArgumentPlace, int64_t>;

  static int64_t valueAt(const Kernel &kernel, const Launch &launch, const Values &values,
                         ArgumentPlace place) {
    if (auto found = values.find(place); found != values.end())
      return found->second;
    std::optional<int64_t> given = valueIn(launch.sizes, keyOf(place));
    return given ? *given : kernel.explainer->roles().valueFor(place, /*isRound=*/true);
  }

  std::optional<int64_t> knownValue(const llvm::Value *argument) const {
    unsigned bits = argument->getType()->getScalarSizeInBits();
    std::optional<uint64_t> known = knownBits(launch, *argumentPlaceOf(argument), (bits + 7) / 8);
    return known && bits != 0 ? std::optional(wrap(*known, bits)) : std::nullopt;
  }

  double valueOf(const llvm::Value *argument) const {
    std::optional<int64_t> known = knownValue(argument);
    return known ? *known : valueAt(kernel, launch, values, *argumentPlaceOf(argument));
  }

  double reachOf(const Bounds::Bound &bound, const std::array<uint32_t, 3> &grid) const {
    return bounds.reach(bound,
                        {grid, scenario.block, [&](const llvm::Value *it) { return valueOf(it); }});
  }

  /// The fewest blocks along `axis` that reach every bound whose value is known. 0 if none is.
  double blocksToCover(unsigned axis) const {
    double most = 0;
    for (const Bounds::Bound &bound : bounds.all) {
      if (!llvm::all_of(bound.arguments, [&](const llvm::Value *it) { return knownValue(it); }))
        continue;
      double limit = 1;
      for (const llvm::Value *argument : bound.arguments)
        limit *= valueOf(argument);
      auto reachWith = [&](uint32_t blocks) {
        std::array<uint32_t, 3> grid = scenario.grid;
        grid[axis] = blocks;
        return reachOf(bound, grid);
      };
      auto last = static_cast<uint32_t>(largestGrid[axis]);
      if (bound.stridesByGrid || !(reachWith(last) > reachWith(1)))
        continue;
      most =
          std::max<double>(most, *llvm::partition_point(llvm::seq(1U, last), [&](uint32_t blocks) {
                             return reachWith(blocks) < limit;
                           }));
    }
    return most;
  }

  /// An unknown extent covers a bound that is known. The others share the threads equally.
  void spreadGrid() {
    llvm::SmallVector<unsigned, 3> open;
    for (unsigned axis = 0; axis < 3; ++axis)
      scenario.grid[axis] = launch.grid[axis].value_or(1);
    for (unsigned axis = 0; axis < 3; ++axis)
      if (!launch.grid[axis] && axes.blocks[axis]) {
        if (double blocks = blocksToCover(axis); blocks > 0)
          scenario.grid[axis] = static_cast<uint32_t>(blocks);
        else
          open.push_back(axis);
      }
    while (!open.empty() && 2 * volumeOf(scenario.grid) * volumeOf(scenario.block) <= threads) {
      unsigned *shortest = llvm::min_element(open, [&](unsigned a, unsigned b) {
        return 1.0 * scenario.grid[a] * scenario.block[a] <
               1.0 * scenario.grid[b] * scenario.block[b];
      });
      if (2.0 * scenario.grid[*shortest] <= largestGrid[*shortest])
        scenario.grid[*shortest] *= 2;
      else
        open.erase(shortest);
    }
  }

  /// For each integer that is passed as it is, what its use in the kernel suggests.
  Sizes usualSizes(const LaunchFunction &function) const {
    Sizes usual;
    for (const symbolic::Field &field : function.fields)
      if (const symbolic::Unknown *unknown = unknownAt(function, field.term);
          unknown && field.bytes > 1 && unknown->format.kind != symbolic::Format::Kind::Float &&
          !valueIn(usual, unknown->key))
        setSize(usual, unknown->key, valueAt(kernel, launch, {}, {field.parameter, field.offset}));
    return usual;
  }

  /// An extent that is an unknown of its own is chosen as if there were no host code.
  std::optional<Sizes> plausibleFor(const LaunchFunction &function, const Sizes &usual) const {
    Sizes given = launch.sizes;
    for (const symbolic::Unknown &unknown : function.unknowns)
      if (unknown.likely && !valueIn(given, unknown.key, unknown.name))
        setSize(given, unknown.key, *unknown.likely);
    std::vector<symbolic::TermId> fields;
    fields.reserve(function.fields.size());
    for (const symbolic::Field &field : function.fields)
      fields.push_back(field.term);
    std::vector<bool> isPassed = unknownsOf(function, fields);
    auto settle = [&](symbolic::TermId extent, uint32_t value, bool ifPassed) {
      const symbolic::Unknown *unknown = unknownAt(function, extent);
      if (unknown && !valueIn(given, unknown->key, unknown->name) &&
          (ifPassed || !isPassed[unknown - function.unknowns.data()]))
        setSize(given, unknown->key, value);
    };
    for (unsigned axis = 0; axis < 3; ++axis) {
      settle(function.block[axis], scenario.block[axis], /*ifPassed=*/true);
      settle(function.grid[axis], scenario.grid[axis], /*ifPassed=*/false);
    }
    std::optional<Sizes> sizes = symbolic::plausibleSizes(&function, given, usual, threads);
    return sizes || given == launch.sizes
               ? sizes
               : symbolic::plausibleSizes(&function, launch.sizes, usual, threads);
  }

  void adopt(const LaunchFunction &function, const Sizes &sizes) {
    Launch at = evaluate(function, sizes)->launch;
    std::vector<symbolic::TermId> extents;
    for (unsigned axis = 0; axis < 3; ++axis) {
      scenario.grid[axis] = launch.grid[axis].value_or(*at.grid[axis]);
      scenario.block[axis] = launch.block[axis].value_or(*at.block[axis]);
      if (!unknownAt(function, function.grid[axis]))
        extents.push_back(function.grid[axis]);
    }
    scenario.sizes = sizes;
    scenario.names.clear();
    std::vector<bool> makesGrid = unknownsOf(function, extents);
    for (const symbolic::Field &field : function.fields) {
      // Machine code may read the halves of a long number apart.
      for (unsigned part = 0; part < field.bytes; part += 4)
        if (std::optional<uint64_t> bits =
                knownBits(at, {field.parameter, field.offset + part}, field.bytes - part))
          values[{field.parameter, field.offset + part}] = wrap(*bits, 8 * (field.bytes - part));
      if (const symbolic::Unknown *unknown = unknownAt(function, field.term))
        scenario.names.push_back({unknown->name, *valueIn(sizes, unknown->key),
                                  ArgumentPlace{field.parameter, field.offset},
                                  makesGrid[unknown - function.unknowns.data()]});
    }
    for (auto [number, unknown] : llvm::enumerate(function.unknowns))
      if (makesGrid[number] && !unknown.name.empty() &&
          !llvm::is_contained(llvm::map_range(scenario.names, [](auto &it) { return it.name; }),
                              unknown.name))
        scenario.names.push_back({unknown.name, *valueIn(sizes, unknown.key), std::nullopt, true});
  }

  /// Gives the unknown bounds the values at which all threads are in range.
  void stretchBounds() {
    bool strides = llvm::any_of(bounds.all, [](auto &bound) { return bound.stridesByGrid; });
    for (const Bounds::Bound &bound : bounds.all) {
      double reach = reachOf(bound, scenario.grid);
      if (bound.stridesByGrid || !(reach >= leastReach))
        continue;
      reach = std::ceil(reach / warpSize) * warpSize;
      bool followsGrid = reachOf(bound, {1, 1, 1}) < reachOf(bound, {2, 2, 2});
      if (strides && followsGrid && bounds.all.size() <= 2)
        reach *= std::max(threads / (volumeOf(scenario.grid) * volumeOf(scenario.block)), 1.0);
      llvm::SmallVector<ArgumentPlace, 2> free;
      for (const llvm::Value *argument : bound.arguments) {
        ArgumentPlace place = *argumentPlaceOf(argument);
        if (knownValue(argument) || valueIn(launch.sizes, keyOf(place)))
          reach /= std::max(valueOf(argument), 1.0);
        else if (raisesOffsets || kernel.explainer->roles().isSize(place))
          free.push_back(place);
        else
          hasDoubtfulOffset = true;
      }
      double each = free.size() <= 1 ? std::ceil(reach)
                                     : std::exp2(std::ceil(std::log2(reach) / free.size()));
      for (ArgumentPlace place : free) {
        int64_t least = followsGrid ? 1 : valueAt(kernel, launch, values, place);
        stretched[place] = std::max(
            {stretched[place], least, static_cast<int64_t>(std::min<double>(each, 0x1p30))});
      }
    }
    for (auto [place, value] : stretched)
      values[place] = value;
  }

  /// For a bound that the host computes from one unknown, as `(n + 511) / 512`: doubles the unknown
  /// until the bound has the value `wanted`.
  static void raiseTo(int64_t wanted, symbolic::TermId bound, const LaunchFunction &function,
                      Sizes &sizes) {
    std::vector<bool> isUsed = unknownsOf(function, {bound});
    if (llvm::count(isUsed, true) != 1)
      return;
    size_t own = llvm::find(isUsed, true) - isUsed.begin();
    const symbolic::Unknown &unknown = function.unknowns[own];
    std::vector<std::optional<int64_t>> point(isUsed.size());
    for (int64_t size = valueIn(sizes, unknown.key).value_or(0); size > 0 && size <= 1 << 30;
         size *= 2) {
      point[own] = size;
      std::optional<uint64_t> value = evaluateTerms(function, point)[bound];
      if (value && *value <= INT32_MAX && std::cmp_greater_equal(*value, wanted))
        return setSize(sizes, unknown.key, size);
    }
  }

  /// Gives each host unknown behind such a bound the value that the bound needs, unless the grid
  /// follows from that unknown.
  void passOnBounds(const LaunchFunction &function, Sizes sizes) {
    Sizes usual = sizes;
    for (const symbolic::Field &field : function.fields)
      if (auto value = stretched.find({field.parameter, field.offset}); value != stretched.end()) {
        const symbolic::Unknown *unknown = unknownAt(function, field.term);
        if (!unknown)
          raiseTo(value->second, field.term, function, usual);
        else if (unknown->format.kind != symbolic::Format::Kind::Float)
          setSize(usual, unknown->key, value->second);
      }
    if (usual != sizes)
      sizes = plausibleFor(function, usual).value_or(sizes);
    adopt(function, sizes);
  }

  const Kernel &kernel;
  const Axes &axes;
  Bounds &bounds;
  const Launch &launch;
  double threads;
  bool raisesOffsets;
  Scenario scenario;
  /// The arguments that do not simply have their usual values.
  Values values;
  /// Those of them that are bounds, with the values at which all threads are in range.
  Values stretched;
};

} // namespace

Attempt attemptSizes(const Kernel &kernel, const Axes &axes, Bounds &bounds, const Launch &launch,
                     double threads, bool raisesOffsets) {
  Sizer sizer(kernel, axes, bounds, launch, threads, raisesOffsets);
  Scenario scenario = sizer.make();
  return {std::move(scenario), sizer.hasDoubtfulOffset};
}

Sizes sizesOf(const Scenario &scenario, const Run &run) {
  Sizes sizes = scenario.sizes;
  for (const AssumedValue &value : run.assumed)
    if (value.kind == ValueKind::Integer &&
        llvm::none_of(scenario.names, [&](auto &it) { return it.place == value.place; }))
      setSize(sizes, keyOf(value.place), value.value);
  return sizes;
}

} // namespace warplint::engine
