#pragma once

// Runs blocks one after the other, and in a block each warp until it must wait. Lanes at one
// instruction form a group. The group that is furthest behind runs, so that groups meet again.

#include "analysis/equivalence/memory.h"

#include <llvm/ADT/SmallVector.h>

#include <deque>

namespace warplint::equivalence {

class Executor {
public:
  Executor(Run &run, Inputs &inputs, const Plan &plan, Meter &meter);

  /// False if it has to be done again, as `Memory::needsRestart` says.
  bool runLaunch();

private:
  enum class State : uint8_t {
    Ready,
    /// For other lanes that its mask names.
    AwaitsLanes,
    AtBarrier,
    /// It polls memory, and lets the others run first.
    Resting,
  };

  struct Group {
    uint32_t at = 0;
    LaneMask lanes = 0;
    State state = State::Ready;
  };

  /// A store that an asynchronous copy has yet to make.
  struct Pending {
    uint64_t address;
    Value value;
    uint16_t site;
    uint32_t group;
  };

  struct Thread {
    std::deque<Pending> pending;
    uint32_t committed = 0;
    PrintedLine line;
  };

  struct Warp {
    unsigned number = 0;
    LaneMask live = 0;
    llvm::SmallVector<Group, 4> groups;
    Registers registers;
    std::array<Lanes, 3> threadIndex;
  };

  // executor.cpp
  void runBlock(uint64_t number);
  void runWarp(Warp &warp);
  void runGroup(Warp &warp, Group group);
  Registers takeRegisters();
  bool isStopped() const { return run.end != Run::End::Finished || memory.needsRestart; }
  void checkBudget();
  void stop(Run::End end, const Instruction &at);
  void readSpecial(const Instruction &at, Warp &warp, LaneMask lanes);

  static void addGroup(Warp &warp, Group group);

  // roundings.cpp
  void roundAlike(const Instruction &at, Registers registers, LaneMask lanes);
  void keepReals(const Instruction &at, Registers registers, LaneMask lanes);

  // effects.cpp
  template <class Visit> void inTurn(LaneMask lanes, Visit visit) const;
  /// False if the lanes should rest.
  bool access(const Instruction &at, Warp &warp, LaneMask lanes);
  bool update(const Instruction &at, Warp &warp, LaneMask lanes);
  void copyLater(const Instruction &at, Warp &warp, LaneMask lanes);
  void print(const Instruction &at, Warp &warp, LaneMask lanes);
  Thread &threadOf(const Warp &warp, unsigned lane);

  // collectives.cpp
  LaneMask missingLanes(const Warp &warp, Group group) const;
  void exchange(const Instruction &at, Warp &warp, LaneMask lanes);
  bool wakeLanes(Warp &warp);
  bool releaseBarriers();
  void breakDeadlock();
  void report(const Warp &warp, Group group, llvm::StringRef problem, const Event *other = nullptr,
              Hazard::Kind kind = Hazard::Kind::DivergentBarrier);
  Event eventOf(const Warp &warp, Group group) const;

  Run &run;
  const Code &code;
  Inputs &inputs;
  const Plan &plan;
  Meter &meter;
  Ordering ordering;
  Memory memory;
  std::vector<Warp> warps;
  std::vector<Thread> threads;
  Dim blockIndex{};
  std::vector<std::pair<Register, Value>> presets;
  std::deque<std::vector<Lanes>> registerFiles;
  std::vector<Registers> freeRegisters;
  llvm::DenseMap<uint64_t, uint32_t> reals;
  uint64_t blockStart = 0, metered = 0, nextCheck = 0;
  /// Volatile and atomic reads since memory last changed.
  unsigned polls = 0;
};

} // namespace warplint::equivalence
