#pragma once

// What both kernels find in global memory. No input is stored: a word follows from its address,
// the data set, and the role that the first load of such a word gave it.

#include "analysis/equivalence/arithmetic.h"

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

  /// Floats that are no real numbers, or that real numbers do not tell apart. They take the place
  /// of the kind's.
  enum class Special : uint8_t {
    None,
    /// NaNs, infinities and zeros among other numbers.
    Scattered,
    /// 0 and -0.
    SignedZeros,
    NotANumber,
    MinusInfinity,
    Infinity,
    /// 0, -0, 1 and -1.
    Signs,
  };

  /// The kinds follow each other, each time with other values.
  unsigned number = 0;
  Special special = Special::None;

  Kind kind() const { return static_cast<Kind>(number % kinds); }
  /// Whether sums and products of its floats may overflow, or lose most digits.
  bool isWild() const {
    return kind() == Kind::Ascending || kind() == Kind::Descending || kind() == Kind::Thresholds ||
           kind() == Kind::Wide;
  }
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
    /// How many of those are floats.
    size_t floats = 0;
  };

  explicit Inputs(std::vector<double> thresholds) : thresholds(std::move(thresholds)) {}

  /// The index of the buffer with that key, which is added if it is new.
  size_t bufferFor(llvm::StringRef key, llvm::StringRef name);

  /// The `site.bytes` bytes at `address`, which is in a buffer.
  Value load(uint64_t address, const Site &site);

  /// The same for `lanes`, whose addresses are in one buffer. Gives those that it has left out.
  LaneMask loadWords(const Instruction &at, const Site &site, Registers registers, LaneMask lanes);

  /// An argument that is data, and is told from others by `key`.
  Value argument(uint64_t key, Role role) const;

  std::vector<Buffer> buffers;
  DataSet data;
  /// Words with equal bits then count as one input, so that it does not matter which wins a tie.
  bool identifiesEquals = false;
  /// Floats are those of precise.h.
  bool isPrecise = false;
  /// Addresses of words that are given an extreme value, and whether that is the highest.
  llvm::DenseMap<uint64_t, bool> spikes;

private:
  /// Only the bits of the bytes from `first` up to `end` are right.
  Value wordAt(uint64_t address, const Site &site, unsigned first = 0, unsigned end = 4);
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
