#pragma once

#include <array>
#include <optional>

namespace warplint::machine {

/// Offsets in constant bank 0. Each but `size` has three words, for x, y and z.
struct ClusterConstants {
  /// The blocks of a cluster, and their reciprocals as floats.
  unsigned extents, reciprocals;
  /// The clusters of the grid, and all blocks of one.
  unsigned counts, size;
};

/// What differs between generations of GPUs: where the driver puts its values in constant bank 0.
/// The instructions that they share mean the same on all.
struct Generation {
  /// It holds from this compute capability up to the next row's.
  unsigned since;
  unsigned blockDim, gridDim, stackPointer;
  /// The generic addresses at which local and shared memory start.
  unsigned localWindow;
  std::optional<unsigned> sharedWindow;
  /// Where a kernel's first array lies in shared memory, if the driver reserves the start.
  unsigned firstShared;
  std::optional<ClusterConstants> cluster;
};

inline constexpr std::array generations{
    Generation{75, 0x0, 0xc, 0x28, 0x20, 0x18, 0, std::nullopt},
    Generation{90, 0x0, 0xc, 0x28, 0x20, std::nullopt, 0x400, {{0x144, 0x150, 0x15c, 0x188}}},
    Generation{
        100, 0x360, 0x370, 0x37c, 0x2f8, std::nullopt, 0x400, {{0x2a0, 0x2b0, 0x2c0, 0x2cc}}},
};
/// The members of a family run each other's code, so this is the end of the newest known family.
inline constexpr unsigned newestCapability = 129;

/// Null if machine code of that compute capability cannot be read.
constexpr const Generation *generationOf(unsigned capability) {
  const Generation *found = nullptr;
  for (const Generation &generation : generations)
    if (generation.since <= capability && capability <= newestCapability)
      found = &generation;
  return found;
}

} // namespace warplint::machine
