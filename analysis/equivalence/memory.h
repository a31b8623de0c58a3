#pragma once

#include "analysis/equivalence/ordering.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint::equivalence {

/// All memory of one run. It notes the hazards of each access, and then makes it as well as it can.
class Memory {
public:
  Memory(Run &run, Inputs &inputs, const Plan &plan, Ordering &ordering);

  Value load(uint64_t address, uint16_t site, unsigned thread);
  /// An `Op::Load` of a warp whose lane 0 is the thread `first`.
  void load(const Instruction &at, Registers registers, LaneMask lanes, unsigned first);
  void store(uint64_t address, uint16_t site, unsigned thread, const Value &value);

  /// Forgets what the frames of a warp's threads hold.
  void beginWarp(unsigned warp);
  Space spaceOf(uint64_t address) const {
    return windowAt(address) < objects.size() ? objects[windowAt(address)].space : Space::Global;
  }
  uint64_t addressOfVariable(const Variable &variable);
  /// Up to its terminator, if `address` points to a literal.
  std::optional<llvm::StringRef> stringAt(uint64_t address) const;
  Value garbage(unsigned width) const;

  /// A buffer was stored to whose earlier loads have left no records.
  bool needsRestart = false;

private:
  /// Memory of a fixed size, as three planes.
  struct Area {
    std::vector<uint8_t> planes;
    size_t stride = 0;
  };

  struct Access {
    uint64_t address;
    Record record;
    bool isWrite;
  };

  static size_t windowAt(uint64_t address) {
    return (address + (1 << (windowBits - 1))) >> windowBits;
  }
  /// These two take the lanes that are in the first one's array and have no hazard, and give the
  /// rest.
  LaneMask loadShared(const Instruction &at, Registers registers, LaneMask lanes, unsigned first);
  LaneMask loadInputs(const Instruction &at, Registers registers, LaneMask lanes, unsigned first);
  const Object *objectOf(const Access &access, const Site &site);
  BufferUse *useOf(const Access &access, const Site &site);
  Page &pageAt(uint64_t address);
  void track(History *history, const Access &access, const Site &site, bool isGlobal, bool changes);
  void report(Hazard::Kind kind, const Access &access, Distance distance = {}, Record other = {},
              bool otherWrites = false);

  Run &run;
  const Code &code;
  Inputs &inputs;
  const Plan &plan;
  Ordering &ordering;
  std::vector<Object> objects;
  Area shared, local;
  std::vector<History> sharedHistory;
  uint64_t lastPageNumber = 0;
  Page *lastPage = nullptr;
  /// Hashes of the hazards that were reported.
  llvm::DenseSet<uint64_t> reported;
};

} // namespace warplint::equivalence
