#pragma once

#include <array>

namespace warplint::engine {

/// What requests ask of the memory system. Demands add up.
struct Demand {
  /// Of the requests to global and local memory.
  double l1Sectors = 0;
  /// Cycles of all SMs: in L1's banks for those requests and for shared memory, in the constant
  /// cache, and on the way to L2.
  double l1Cycles = 0, sharedCycles = 0, constantCycles = 0;
  /// In sectors, and the lines that they lie in. Atomics are neither reads nor writes.
  double l2Reads = 0, l2ReadLines = 0;
  double l2Writes = 0, l2Atomics = 0, l2WriteLines = 0;
  /// The sectors of writes and atomics that L2 must merge with what it holds.
  double l2Merges = 0;
  /// The sectors that L2 completes from DRAM, as they stayed partly written for too long.
  double l2Fills = 0;
  double dramReads = 0, dramWrites = 0, dramLines = 0;
  /// The atomics that the busiest word gets.
  double queuedAtomics = 0;
  /// The requests that wait for L2 or beyond, and for DRAM.
  double l2Waits = 0, dramWaits = 0;

  bool operator==(const Demand &) const = default;
};

inline constexpr std::array demandFields{
    &Demand::l1Sectors,    &Demand::l1Cycles,    &Demand::sharedCycles,  &Demand::constantCycles,
    &Demand::l2Reads,      &Demand::l2ReadLines, &Demand::l2Writes,      &Demand::l2Atomics,
    &Demand::l2WriteLines, &Demand::l2Merges,    &Demand::dramReads,     &Demand::dramWrites,
    &Demand::dramLines,    &Demand::l2Waits,     &Demand::queuedAtomics, &Demand::dramWaits,
    &Demand::l2Fills};

inline Demand operator+(Demand a, const Demand &b) {
  for (double Demand::*field : demandFields)
    a.*field += b.*field;
  return a;
}

inline Demand operator*(Demand a, double factor) {
  for (double Demand::*field : demandFields)
    a.*field *= factor;
  return a;
}

} // namespace warplint::engine
