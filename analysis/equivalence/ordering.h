#pragma once

// Which accesses happen before which. Blocks run one after the other, so one clock serves them all.

#include "analysis/equivalence/arithmetic.h"
#include "analysis/equivalence/run.h"

namespace warplint::equivalence {

/// The smallest group that holds two threads whose accesses nothing orders.
enum class Distance { Ordered, Warp, Block, Grid };

class Ordering {
public:
  uint32_t now() const { return time; }
  bool isInThisBlock(Record record) const { return record.time >= blockStart; }

  /// Whether this block made it before its last barrier.
  bool isSettled(Record record) const { return record.time >= blockStart && record.time < barrier; }

  void beginBlock() {
    blockStart = barrier = ++time;
    acquired = 0;
    hasFenced = false;
  }

  void syncBlock() { barrier = ++time; }

  /// `members` has a bit for each warp.
  void syncWarps(LaneMask members) {
    join(ofWarps, members);
    forEachLane(members, [&](unsigned warp) { wholeWarp[warp] = time; });
  }

  void syncLanes(unsigned warp, LaneMask lanes, bool areAll) {
    if (areAll) {
      wholeWarp[warp] = ++time;
    } else {
      ofLanes.resize(32);
      join(ofLanes[warp], lanes);
    }
  }

  void fence() { hasFenced = true; }

  /// An atomic or volatile access. A write after a fence publishes all that came before it to the
  /// blocks that later read. That is coarser than the hardware, which publishes one block's
  /// accesses.
  void signal(bool reads, bool writes) {
    if (writes && hasFenced)
      released = ++time;
    if (reads)
      acquired = released;
  }

  /// From an earlier access to one that `thread` makes now. Shared memory has no earlier blocks.
  Distance distance(Record earlier, unsigned thread, bool isGlobal) const {
    if (earlier.time < barrier)
      return isGlobal && earlier.time < blockStart && earlier.time != 0 && earlier.time >= acquired
                 ? Distance::Grid
                 : Distance::Ordered;
    if (earlier.thread == thread || earlier.time < acquired)
      return Distance::Ordered;
    unsigned warp = thread / 32;
    if (earlier.thread / 32U != warp)
      return earlier.time < ofWarps[warp][earlier.thread / 32] ? Distance::Ordered
                                                               : Distance::Block;
    bool isSynced =
        earlier.time < wholeWarp[warp] ||
        (!ofLanes.empty() && earlier.time < ofLanes[warp][thread % 32][earlier.thread % 32]);
    return isSynced ? Distance::Ordered : Distance::Warp;
  }

  void remember(Record (&kept)[2], Record latest, bool isGlobal) const {
    if (!isGlobal && kept[0].time < barrier) {
      kept[0] = latest;
      return;
    }
    Distance last = distance(kept[0], latest.thread, isGlobal);
    if (last != Distance::Ordered && last >= distance(kept[1], latest.thread, isGlobal))
      kept[1] = kept[0];
    kept[0] = latest;
  }

private:
  /// Vector clocks: all that `j` did before `clocks[i][j]` happens before what `i` does now.
  using Clocks = std::array<std::array<uint32_t, 32>, 32>;

  void join(Clocks &clocks, LaneMask members) {
    std::array<uint32_t, 32> joined{};
    ++time;
    forEachLane(members, [&](unsigned member) {
      for (unsigned other = 0; other < 32; ++other)
        joined[other] = std::max(joined[other], clocks[member][other]);
      joined[member] = time;
    });
    forEachLane(members, [&](unsigned member) { clocks[member] = joined; });
  }

  uint32_t time = 0, blockStart = 0, barrier = 0, released = 0, acquired = 0;
  bool hasFenced = false;
  std::array<uint32_t, 32> wholeWarp{};
  Clocks ofWarps{};
  std::vector<Clocks> ofLanes;
};

} // namespace warplint::equivalence
