#include "analysis/pattern/spacing.h"

#include "analysis/hardware/blocks.h"

#include <cmath>

using namespace llvm;

namespace warplint::engine {

unsigned axesInWarp(const Scenario &scenario) {
  auto [x, y, z] = scenario.block;
  return varies::lane | (x > 1 ? varies::threadX : 0) |
         (x % warpSize != 0 && y > 1 ? varies::threadY : 0) |
         (x * y % warpSize != 0 && z > 1 ? varies::threadZ : 0);
}

Spacing spacingOf(const Request &request) {
  std::map<std::pair<uint64_t, unsigned>, unsigned> seen;
  Spacing spacing;
  unsigned pairs = 0, run = 1, most = 0;
  for (LaneMask rest = request.active; (rest & (rest - 1)) != 0; rest &= rest - 1) {
    unsigned lane = std::countr_zero(rest), next = std::countr_zero(rest & (rest - 1));
    uint64_t distance = AbsoluteDifference(request.address[lane], request.address[next]);
    if (distance == 0)
      continue;
    ++pairs;
    run = distance == request.bytes ? run + 1 : 1;
    spacing.longestRun = std::max(spacing.longestRun, run);
    if (unsigned count = ++seen[{distance, next - lane}]; count > most) {
      most = count;
      spacing.distance = distance;
      spacing.laneGap = next - lane;
    }
  }
  spacing.isRegular = pairs > 0 && 2 * most >= pairs;
  return spacing;
}

uint64_t pitchOf(Request request) {
  Blocks addresses = touchedBlocks(request, request.active, std::bit_floor(request.bytes));
  addresses.truncate(std::min<size_t>(addresses.size(), warpSize));
  request.active = maskTrailingOnes<LaneMask>(addresses.size());
  copy(addresses, request.address.begin());
  Spacing spacing = spacingOf(request);
  return spacing.isRegular ? spacing.distance : 0;
}

uint64_t runPitchOf(Request request) {
  std::optional<uint64_t> before;
  forEachLane(request.active, [&](unsigned lane) {
    uint64_t address = request.address[lane];
    if (before && AbsoluteDifference(address, *before) <= request.bytes)
      request.active &= ~(LaneMask{1} << lane);
    before = address;
  });
  return spacingOf(request).distance;
}

bool hasLanesApart(const Request &request, uint64_t distance) {
  bool found = false;
  forEachLane(request.active, [&](unsigned a) {
    forEachLane(request.active,
                [&](unsigned b) { found |= request.address[a] + distance == request.address[b]; });
  });
  return found;
}

uint64_t lowestAddress(const Request &request) {
  uint64_t lowest = ~uint64_t{0};
  forEachLane(request.active,
              [&](unsigned lane) { lowest = std::min(lowest, request.address[lane]); });
  return lowest;
}

std::optional<LaneTerm> laneTermOf(const CountedLaunch &launch, const Formula &address,
                                   unsigned number) {
  constexpr double unknownFactor = 1024;
  unsigned axes = axesInWarp(launch.forecast.scenario);
  std::optional<LaneTerm> widest;
  std::tuple<bool, bool, double> widestRank;
  Spacing spacing = spacingOf(*launch.prediction(number).typical);
  bool isStrided = spacing.isRegular && spacing.distance > launch.access(number).bytes;
  for (const auto &[coefficient, factors] : address.terms) {
    LaneTerm term{coefficient};
    double width = std::abs(static_cast<double>(coefficient));
    bool isSure = true;
    for (const Variable *factor : factors) {
      if ((factor->variation & axes) != 0 && !term.index) {
        term.index = factor;
        term.variation = factor->variation & axes;
      } else {
        term.factors.push_back(factor);
        std::optional<int64_t> known = launch.usedValue(*factor);
        isSure &= known.has_value();
        width *= known ? std::abs(static_cast<double>(*known)) : unknownFactor;
      }
    }
    // A term separates neighbouring lanes if it follows threadIdx.x or the lane, and its step is
    // wider than the access: `x * n` does, and a plain `x` does not.
    bool partsNeighbours = (term.variation & (varies::threadX | varies::lane)) != 0 &&
                           width > launch.access(number).bytes;
    term.width = isSure ? std::optional(width) : std::nullopt;
    if (std::tuple rank{isStrided && term.width == spacing.distance, partsNeighbours, width};
        term.index && (!widest || rank > widestRank)) {
      widest = term;
      widestRank = rank;
    }
  }
  return widest;
}

std::optional<std::string> bareStride(const CountedLaunch &launch, unsigned number) {
  // Where the allocations lie is unknown too, but it is no stride.
  Sources shape = launch.prediction(number).address.shape & ~source::placement;
  if (shape == 0)
    return std::nullopt;
  const Formula &address = launch.written(number).formula();
  std::optional<LaneTerm> term = laneTermOf(launch, address, number);
  auto isUnknown = [&](const Variable *factor) {
    return !launch.knownValue(*factor) && !factor->isExtent();
  };
  SmallVector<const Variable *> unknown;
  if (term)
    copy_if(term->factors, std::back_inserter(unknown), isUnknown);
  if (unknown.empty()) {
    // Known values account for the distance; the unknowns only choose between indices.
    if (term && !term->factors.empty() &&
        all_of(term->factors, [&](const Variable *factor) { return launch.knownValue(*factor); }) &&
        term->width == spacingOf(*launch.prediction(number).typical).distance)
      return std::nullopt;
    // The unknowns act in a way that no product shows, as in `i << shift`.
    if (term &&
        static_cast<uint64_t>(std::abs(term->coefficient)) >= 2 * launch.access(number).bytes)
      return std::nullopt;
    for (const AssumedValue &value : launch.forecast.run.assumed)
      if ((value.source & shape) != 0)
        return launch.kernel.explainer->nameOf(value.origin);
    return "";
  }
  if (static_cast<uint64_t>(std::abs(term->coefficient)) >= 2 * launch.access(number).bytes)
    return std::nullopt;
  for (const Variable *factor : unknown)
    if (factor->argument && unknown.size() == 1 &&
        launch.kernel.explainer->roles().isBound(*factor->argument))
      return std::nullopt;
  // If another index has a smaller step, as `y` in `x * n + y`, the multiplier is a row's length,
  // and so more than 1.
  for (const Term &other : address.terms) {
    size_t shared = 0;
    bool hasOwnStride = false;
    for (const Variable *factor : other.factors) {
      bool isShared = is_contained(unknown, factor);
      shared += isShared;
      hasOwnStride |= !isShared && factor->variation == 0 && isUnknown(factor);
    }
    if (other.variation() != 0 && shared < unknown.size() && !hasOwnStride &&
        none_of(other.factors, [](const Variable *factor) { return factor->isBase; }))
      return std::nullopt;
  }
  return unknown[0]->name;
}

} // namespace warplint::engine
