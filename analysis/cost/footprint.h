#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>

namespace warplint::engine {

/// Runs of bytes at regular distances: a tile of 8 rows of 32 floats, in an array that is 1000
/// wide, has runs of 128 bytes and the axis {4000, 8}.
struct Lattice {
  struct Axis {
    int64_t step = 0;
    uint64_t count = 1;
  };

  uint64_t start = 0, run = 0;
  llvm::SmallVector<Axis, 4> axes;
};

/// The bytes at `offsets`, `bytes` each, in as few lattices as their regularity allows.
llvm::SmallVector<Lattice, 1> latticesOf(llvm::ArrayRef<int64_t> offsets, unsigned bytes);

/// How many distinct things a set of bytes touches.
struct Footprint {
  double bytes = 0, sectors = 0;
  /// Aligned pairs of sectors, the unit in which DRAM is read.
  double pairs = 0;
  double lines = 0;
  /// Sectors with a byte that is not in the set.
  double partialSectors = 0;

  /// Of as many bytes without gaps.
  static Footprint packed(double bytes);
};

Footprint operator+(const Footprint &a, const Footprint &b);
Footprint operator*(const Footprint &a, double factor);

/// Of the union of the lattices. It is estimated from a fixed number of lines, after Karp and Luby:
/// a sector that is covered n times counts 1/n each time. So the work does not follow the counts,
/// and the result is exact where all lines are alike.
Footprint footprintOf(llvm::ArrayRef<Lattice> lattices);

} // namespace warplint::engine
