#pragma once

#include "analysis/hardware/device.h"

#include <vector>

namespace llvm {
class BasicBlock;
} // namespace llvm

namespace warplint::engine {

/// What a warp does in one basic block, beside its requests.
struct BlockWork {
  const llvm::BasicBlock *block = nullptr;
  /// By `Pipe`. Each takes a slot at a scheduler too.
  std::array<double, pipeCount> instructions{};
  /// The time of a warp that has the SM to itself, without its waits for `Work::loadRounds`.
  double cycles = 0;
  /// Only unusual data leads here, as to the slow path of a division.
  bool isRare = false;
};

/// Loads that are in flight together, so that a warp waits once for all.
struct LoadRound {
  std::vector<unsigned> sites;
  /// The trips of their loop that share the wait.
  unsigned trips = 1;
  /// Of other work, between the start of the last load and the wait.
  double hiddenCycles = 0;
};

/// What a kernel's time depends on, and none of its counts.
struct Work {
  /// Empty if the front end has not told.
  std::vector<BlockWork> blocks;
  std::vector<LoadRound> loadRounds;
  /// For each thread, and declared for each block. 0 if not known.
  unsigned registers = 0, sharedBytes = 0;
};

} // namespace warplint::engine
