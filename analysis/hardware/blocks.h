#pragma once

#include "analysis/hardware/request.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <bit>

namespace warplint {

inline constexpr unsigned wordBytes = 4;
inline constexpr unsigned sectorBytes = 32;
inline constexpr unsigned lineBytes = 128;
inline constexpr unsigned sectorsOfLine = lineBytes / sectorBytes;

/// Calls `visit` with the number of each lane in `lanes`, lowest first.
template <class Visit> void forEachLane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

/// Cuts the warp into groups of `size` lanes, and calls `visit` with the active lanes of each that
/// has any.
template <class Visit> void forEachGroup(LaneMask active, unsigned size, Visit visit) {
  for (unsigned first = 0; first < warpSize; first += size)
    if (LaneMask lanes = active & static_cast<LaneMask>(((uint64_t{1} << size) - 1) << first))
      visit(lanes);
}

/// How many lanes' words fill `bytes`, as a power of two from 1 to the whole warp.
inline unsigned lanesPer(unsigned bytes, const Request &request) {
  return std::clamp(bytes / std::bit_ceil(request.bytes), 1U, warpSize);
}

using Blocks = llvm::SmallVector<uint64_t, 128>;

/// The start addresses of the aligned blocks of `size` bytes, a power of two, that `lanes` touch:
/// distinct and rising.
inline Blocks touchedBlocks(const Request &request, LaneMask lanes, unsigned size) {
  Blocks blocks;
  bool rising = true;
  forEachLane(lanes, [&](unsigned lane) {
    uint64_t skipped = request.address[lane] & (size - 1);
    for (uint64_t at = 0; at < skipped + request.bytes; at += size) {
      uint64_t block = request.address[lane] - skipped + at;
      if (!blocks.empty() && block == blocks.back())
        continue;
      rising = rising && (blocks.empty() || block > blocks.back());
      blocks.push_back(block);
    }
  });
  if (!rising) {
    std::sort(blocks.begin(), blocks.end());
    blocks.erase(llvm::unique(blocks), blocks.end());
  }
  return blocks;
}

/// Those of `lanes` that touch any of the `size` bytes from `start`.
inline LaneMask lanesTouching(const Request &request, LaneMask lanes, uint64_t start,
                              unsigned size) {
  LaneMask touching = 0;
  forEachLane(lanes, [&](unsigned lane) {
    if (request.address[lane] - start < size || start - request.address[lane] < request.bytes)
      touching |= 1U << lane;
  });
  return touching;
}

} // namespace warplint
