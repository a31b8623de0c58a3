#include "analysis/warp/box.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace warplint::engine {
namespace {

constexpr uint64_t maxStride = 4096;

Wide magnitude(Wide value) { return value < 0 ? -value : value; }

Wide nearestResidue(Wide value, Wide modulus) {
  Wide residue = value % modulus;
  if (2 * magnitude(residue) > modulus)
    residue += residue < 0 ? modulus : -modulus;
  return residue;
}

/// The stride that covers `count` values of a symbol in the fewest runs, when each adds `step` to
/// a dividend. A stride of m takes m runs, and two more each time that the remainder wraps. The
/// candidates are the convergents of step / modulus: 256 / 16001 gives 125, which leaves -2.
uint64_t bestStride(Wide step, Wide modulus, uint64_t count, bool mustVanish) {
  auto runs = [&](Wide stride, Wide residue) {
    double wraps =
        static_cast<double>(count) * static_cast<double>(residue) / static_cast<double>(modulus);
    if (mustVanish && residue != 0)
      return static_cast<double>(count);
    return std::min<double>(count, static_cast<double>(stride) + 2 * std::floor(wraps));
  };
  Wide previous = modulus, residue = magnitude(step), previousStride = 0, stride = 1;
  uint64_t best = 1;
  double fewest = runs(1, residue) / 2;
  while (residue != 0) {
    Wide quotient = previous / residue;
    if (quotient > maxStride)
      break;
    previous = std::exchange(residue, previous % residue);
    previousStride = std::exchange(stride, previousStride + quotient * stride);
    if (stride > maxStride)
      break;
    if (runs(stride, residue) < fewest) {
      fewest = runs(stride, residue);
      best = static_cast<uint64_t>(stride);
    }
  }
  return best;
}

} // namespace

bool Box::isFree(unsigned symbol) const {
  return symbols[symbol].extent > 1 && (!symbols[symbol].sampled || inExitTest);
}

bool Box::moves(const Steps &steps) const {
  for (unsigned s = 0; s < maxSymbols; ++s)
    if (steps[s] != 0 && symbols[s].extent > 1)
      return true;
  return false;
}

double Box::volume(const Steps &steps) const {
  // A loop's exit test may still lie ahead, so its extent says little.
  constexpr uint64_t usualTrips = 64;
  double volume = 1;
  for (unsigned s = 0; s < maxSymbols; ++s)
    if (steps[s] != 0)
      volume *= s < launchSymbols ? symbols[s].extent : std::min(symbols[s].extent, usualTrips);
  return volume;
}

void Box::pin(const Steps &steps) {
  for (unsigned s = 0; s < maxSymbols; ++s)
    if (steps[s] != 0 && isFree(s))
      symbols[s].extent = 1;
}

void Box::confine(const Steps &steps, Wide down, Wide up) {
  assert(down >= 0 && up >= 0 && "the warp that is run lies in its own box");
  confineRise(steps, 1, up);
  confineRise(steps, -1, down);
}

void Box::confineRise(const Steps &steps, int sign, Wide room) {
  auto slope = [&](unsigned s) { return Wide{steps[s]} * sign; };
  auto rises = [&](unsigned s) { return slope(s) > 0 && isFree(s); };
  Wide rise = 0;
  for (unsigned s = 0; s < maxSymbols; ++s)
    if (rises(s)) {
      rise += slope(s) * (symbols[s].extent - 1);
      symbols[s].tested |= inExitTest;
    }
  // Inner loops give way first, as they are the cheapest to resume; then the coarsest index.
  while (rise > room) {
    unsigned chosen = maxSymbols;
    for (unsigned s = 0; s < maxSymbols; ++s)
      if (rises(s) && (chosen == maxSymbols || s >= launchSymbols || slope(s) > slope(chosen)))
        chosen = s;
    assert(chosen < maxSymbols);
    uint64_t &extent = symbols[chosen].extent;
    rise -= slope(chosen) * (extent - 1);
    extent = rise > room ? 1 : static_cast<uint64_t>((room - rise) / slope(chosen)) + 1;
  }
}

Steps Box::residues(const Steps &steps, Wide modulus, bool mustVanish) {
  Steps residues{};
  for (unsigned s = 0; s < maxSymbols; ++s) {
    Symbol &symbol = symbols[s];
    if (steps[s] == 0 || symbol.extent == 1)
      continue;
    residues[s] = static_cast<int64_t>(nearestResidue(steps[s], modulus));
    if (residues[s] != 0 && symbol.wantedStride == 1 && !symbol.sampled)
      symbol.wantedStride =
          bestStride(residues[s], modulus, std::min(symbol.extent, symbol.horizon), mustVanish);
  }
  return residues;
}

} // namespace warplint::engine
