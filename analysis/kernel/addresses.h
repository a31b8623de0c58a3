#pragma once

#include "analysis/hardware/request.h"

#include <cstdint>

/// The made-up addresses of allocations and variables. They keep objects apart and tell their
/// space. An on-chip object stays recognisable in the low 32 bits, which is all that PTX keeps.
namespace warplint::engine::addresses {

inline constexpr unsigned spaceShift = 58;
inline constexpr unsigned globalShift = 44;
inline constexpr unsigned onChipShift = 20;
/// Stands in the place of a space in the address of a kernel argument.
inline constexpr uint64_t argumentTag = 7;

constexpr int64_t ofObject(Space space, unsigned number) {
  if (space == Space::Global)
    return static_cast<int64_t>(uint64_t{number % 8192 + 16} << globalShift);
  return static_cast<int64_t>(static_cast<uint64_t>(space) << spaceShift |
                              uint64_t{number % 1024 + 1} << onChipShift);
}

constexpr int64_t ofArgument(unsigned number) {
  return static_cast<int64_t>(argumentTag << spaceShift | uint64_t{number} << onChipShift);
}

constexpr uint64_t tagOf(uint64_t address) { return address >> spaceShift; }

/// The start of the object that `address` lies in, or just before.
constexpr uint64_t objectOf(Space space, uint64_t address) {
  unsigned shift = space == Space::Global || space == Space::Texture ? globalShift : onChipShift;
  return (address + (uint64_t{1} << (shift - 1))) >> shift << shift;
}

constexpr bool inOneObject(uint64_t a, uint64_t b) {
  Space space = tagOf(a) == 0 ? Space::Global : Space::Shared;
  return objectOf(space, a) == objectOf(space, b);
}

} // namespace warplint::engine::addresses
