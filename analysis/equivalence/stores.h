#pragma once

// Where the blocks of one launch store to global memory. It runs only the slice of the kernel that
// gives those addresses.

#include "analysis/equivalence/footprint.h"
#include "analysis/equivalence/run.h"

namespace warplint::equivalence {

class Stores {
public:
  using Visit = llvm::function_ref<void(uint64_t block, uint64_t address, unsigned bytes)>;

  Stores(const Code &slice, const Start &start, Inputs &inputs, Meter &meter, uint64_t blockLimit)
      : slice(slice), start(start), inputs(inputs), meter(meter), blockLimit(blockLimit) {}

  /// Sorted.
  llvm::ArrayRef<uint64_t> addressesOf(uint64_t block);
  Footprint footprintOf(std::vector<uint64_t> blocks);
  /// Visits every store of the launch. False if that takes more than `limit` steps.
  bool visitAll(uint64_t limit, Visit visit);
  /// A block that stores to `address`, if a few guesses find one.
  std::optional<uint64_t> writerOf(uint64_t address);
  bool hasGlobalAtomics() const;

  /// A block did not finish, so that what was told of it is incomplete.
  bool hasFailed = false;
  bool dependsOnData = false;

private:
  void probe(std::vector<uint64_t> blocks, Visit visit);
  llvm::ArrayRef<uint64_t> addressesNear(uint64_t block, uint64_t address);
  bool storesAt(uint64_t block, uint64_t address);

  const Code &slice;
  const Start &start;
  Inputs &inputs;
  Meter &meter;
  uint64_t blockLimit;
  std::map<uint64_t, std::vector<uint64_t>> probed;
};

} // namespace warplint::equivalence
