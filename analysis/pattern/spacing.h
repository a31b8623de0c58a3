#pragma once

#include "analysis/pattern/counted_launch.h"

namespace warplint::engine {

/// How the lanes of a request lie in memory.
struct Spacing {
  /// The commonest distance in bytes from an active lane to the next one with another address.
  uint64_t distance = 0;
  /// The difference between the numbers of two such lanes.
  unsigned laneGap = 1;
  /// Most neighbours are that far apart.
  bool isRegular = false;
  /// Active lanes in the longest run of adjacent words.
  unsigned longestRun = 1;
};

Spacing spacingOf(const Request &request);

/// The commonest distance from an address of the request to the next higher one.
uint64_t pitchOf(Request request);

/// The commonest distance from the start of a run of adjacent lanes to that of the next run.
uint64_t runPitchOf(Request request);

/// Whether the addresses of any two lanes are `distance` bytes apart.
bool hasLanesApart(const Request &request, uint64_t distance);

uint64_t lowestAddress(const Request &request);

/// The axes along which the lanes of one warp differ.
unsigned axesInWarp(const Scenario &scenario);

/// What a term of an address multiplies the lanes' own index by.
struct LaneTerm {
  /// In bytes.
  int64_t coefficient = 0;
  const Variable *index = nullptr;
  unsigned variation = 0;
  llvm::SmallVector<const Variable *, 2> factors;
  /// The bytes by which a step of the index moves a lane, if the factors' values are at hand.
  std::optional<double> width;
};

/// The term of the access's address that accounts for the distance between its lanes, or else the
/// one that moves them furthest apart.
std::optional<LaneTerm> laneTermOf(const CountedLaunch &launch, const Formula &address,
                                   unsigned number);

/// The unknown multiplier that the waste rests on, if nothing shows that it is ever more than 1:
/// the `stride` of `a[i * stride]`, but not the `n` of `a[x * n + y]`.
std::optional<std::string> bareStride(const CountedLaunch &launch, unsigned number);

} // namespace warplint::engine
