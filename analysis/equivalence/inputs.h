#pragma once

// What both kernels find in global memory. No input is stored: a word follows from its address,
// the data set, and the role that the first load of such a word gave it.

#include "analysis/equivalence/code.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

namespace warplint::equivalence {

/// The buffer with the index `i` has the address `(i + 1) << bufferBits`, and owns half of the room
/// to each neighbour.
inline constexpr unsigned bufferBits = 42;

constexpr uint64_t addressOf(size_t buffer) { return uint64_t{buffer + 1} << bufferBits; }
constexpr uint64_t bufferAt(uint64_t address) {
  return ((address + (uint64_t{1} << (bufferBits - 1))) >> bufferBits) - 1;
}
constexpr int64_t offsetAt(uint64_t address) { return signedOf(address, bufferBits); }

struct DataSet {
  enum class Kind : uint8_t {
    /// Floats of either sign, and small integers.
    Mixed,
    /// All grows with its address, so that indices are distinct and bounds are in order.
    Ascending,
    /// Few values, so that comparisons tie.
    Ties,
    /// Negative floats that fall with their address.
    Descending,
    Positive,
    /// At, above and below what the kernels compare data with.
    Thresholds,
    /// Of any magnitude.
    Wide,
    /// Mostly 0.
    Sparse,
    Zeros,
  };
  static constexpr unsigned kinds = 9;

  /// The kinds follow each other, each time with other values.
  unsigned number = 0;

  Kind kind() const { return static_cast<Kind>(number % kinds); }
};

class Inputs {
public:
  struct Buffer {
    std::string name;
    /// Some run has stored to it, so its loads may race.
    bool isWritten = false;
    /// How many loaded pointers lead to it.
    unsigned depth = 0;
    /// For each word of a period that is a multiple of its elements' size.
    std::vector<Role> roles;
  };

  explicit Inputs(std::vector<double> thresholds) : thresholds(std::move(thresholds)) {}

  /// The index of the buffer with that key, which is added if it is new.
  size_t bufferFor(llvm::StringRef key, llvm::StringRef name);

  /// The `site.bytes` bytes at `address`, which is in a buffer.
  Value load(uint64_t address, const Site &site);

  /// An argument that is data, and is told from others by `key`.
  Value argument(uint64_t key, Role role) const;

  std::vector<Buffer> buffers;
  DataSet data;
  /// Words with equal bits then count as one input, so that it does not matter which wins a tie.
  bool identifiesEquals = false;
  /// Addresses of words that are given an extreme value, and whether that is the highest.
  llvm::DenseMap<uint64_t, bool> spikes;

private:
  Value wordAt(uint64_t address, const Site &site);
  Role roleAt(uint64_t address, const Site &site);
  uint64_t pointerAt(uint64_t address);
  uint64_t elementAt(uint64_t address, Role role) const;
  double realAt(uint64_t random, int64_t index, Format format) const;
  uint64_t integerAt(uint64_t random, int64_t index, Role role) const;

  std::vector<double> thresholds;
  llvm::StringMap<size_t> byKey;
  llvm::DenseMap<uint64_t, size_t> byPointer;
};

} // namespace warplint::equivalence
