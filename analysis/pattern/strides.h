#pragma once

#include "analysis/pattern/counted_launch.h"

namespace warplint::engine {

/// The bytes by which an address moves when `index` grows by one. None if that is not known.
std::optional<uint64_t> strideAlong(const CountedLaunch &launch, const Formula &address,
                                    const Variable &index);

/// How one thread's address moves from an iteration to the next, be the loop unrolled or not.
struct Walk {
  /// In bytes: the least of all its loops.
  uint64_t step = 0;
  /// About how many such steps follow each other.
  uint64_t length = 0;
  /// Each iteration needs the result of the one before, so lanes cannot share them.
  bool isSerial = false;
};

/// None if the access is not repeated at another address.
std::optional<Walk> walkOf(const CountedLaunch &launch, unsigned number);

} // namespace warplint::engine
