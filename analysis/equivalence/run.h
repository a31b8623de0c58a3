#pragma once

// One run of one kernel: what it is given, and what it leaves.

#include "analysis/equivalence/equivalence.h"
#include "analysis/equivalence/inputs.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Allocator.h>

#include <cstring>
#include <map>

namespace warplint::equivalence {

using Dim = std::array<uint32_t, 3>;

constexpr uint64_t volumeOf(Dim extents) { return uint64_t{extents[0]} * extents[1] * extents[2]; }
constexpr Dim indexIn(Dim extents, uint64_t number) {
  return {static_cast<uint32_t>(number % extents[0]),
          static_cast<uint32_t>(number / extents[0] % extents[1]),
          static_cast<uint32_t>(number / extents[0] / extents[1])};
}
constexpr uint64_t numberIn(Dim extents, Dim index) {
  return (uint64_t{index[2]} * extents[1] + index[1]) * extents[0] + index[0];
}

/// A launch with a value for everything.
struct Start {
  struct Scalar {
    uint64_t bits = 0;
    /// If not 0, it is data instead; see `Inputs::argument`.
    uint64_t dataKey = 0;

    bool operator==(const Scalar &) const = default;
  };

  Dim grid{1, 1, 1}, block{1, 1, 1};
  std::optional<uint32_t> sharedBytes;
  /// By parameter and offset.
  std::map<std::pair<uint32_t, uint32_t>, Scalar> arguments;
  /// The sizes that are known, by the buffer's index.
  std::map<size_t, uint64_t> bufferBytes;

  const Scalar &argument(const Parameter &parameter) const {
    return arguments.at({parameter.position, parameter.offset});
  }
  /// What an `Op::Special` gives in that thread. None for the block's index.
  std::optional<uint32_t> special(const Instruction &at, Dim thread) const;
  /// Whether a GPU would start it.
  bool isValid(const Code &code) const;

  bool operator==(const Start &) const = default;
};

/// An access. Times grow at every barrier and block, and 0 stands for none.
struct alignas(8) Record {
  uint32_t time = 0;
  uint16_t thread = 0, site = 0;
};

/// The latest write and read of a granule, and of the earlier ones that nothing orders before it,
/// the most distant.
struct History {
  Record writes[2], reads[2];
};

/// The three words of `bytes` bytes, from planes that are `stride` apart.
inline Value readPlanes(const uint8_t *first, size_t stride, unsigned bytes) {
  auto read = [=]<class Word>(Word, size_t size) -> Value {
    Word words[3]{};
    for (unsigned plane = 0; plane < 3; ++plane)
      std::memcpy(&words[plane], first + plane * stride, size);
    return {words[0], words[1], words[2]};
  };
  return bytes == 4   ? read(uint32_t{}, 4)
         : bytes == 8 ? read(uint64_t{}, 8)
         : bytes == 2 ? read(uint16_t{}, 2)
                      : read(uint64_t{}, bytes);
}

inline void writePlanes(uint8_t *first, size_t stride, unsigned bytes, const Value &value) {
  auto write = [=](size_t size) {
    const uint64_t words[] = {value.bits, value.hash, value.fingerprint};
    for (unsigned plane = 0; plane < 3; ++plane)
      std::memcpy(first + plane * stride, &words[plane], size);
  };
  return bytes == 4 ? write(4) : bytes == 8 ? write(8) : bytes == 2 ? write(2) : write(bytes);
}

/// Some bytes of a buffer that is stored to.
struct Page {
  static constexpr unsigned bytes = 64;

  /// A bit for each byte. The others still hold their input.
  uint64_t written = 0;
  uint8_t planes[3 * bytes];
  History *history = nullptr;
};

/// A buffer as one kernel sees it.
struct BufferUse {
  std::optional<uint64_t> bytes;
  const Variable *variable = nullptr;
  bool wasRead = false;
  /// The offsets that were accessed, and the accesses at both ends.
  int64_t low = INT64_MAX, high = INT64_MIN;
  Record lowest, highest;

  void reach(int64_t offset, unsigned size, Record access) {
    if (offset < low) {
      low = offset;
      lowest = access;
    }
    if (offset + size > high) {
      high = offset + size;
      highest = access;
    }
  }

  bool holds(int64_t offset, unsigned size) const {
    return !bytes || (offset >= 0 && static_cast<uint64_t>(offset) + size <= *bytes);
  }
};

struct PrintedLine {
  /// Of the format and the arguments' words, each added up as a hash.
  Value digest;
  /// The same without the floats.
  uint64_t integers = 0;
  std::vector<double> floats;
  std::string text;
  Event event;
};

/// Hazards with equal keys count as the same in both kernels.
struct HazardKey {
  Hazard::Kind kind = Hazard::Kind::Race;
  /// For a race how far apart the threads are, and else whether it is a write.
  unsigned detail = 0;
  Space space = Space::Global;
  std::string array;

  auto operator<=>(const HazardKey &) const = default;
};

/// Counts the steps of a whole comparison.
struct Meter {
  const Options &options;
  uint64_t steps = 0;
  bool isCancelled = false;
};

struct Plan {
  /// The numbers of the blocks to run. With none, all.
  std::optional<std::vector<uint64_t>> blocks;
  /// It stops once the blocks so far show that all would take more steps than this.
  uint64_t limit = 0;
  uint64_t blockLimit = UINT64_MAX;
  /// Blocks, warps and lanes take their turns from the last to the first.
  bool isReversed = false;
  /// Chooses what is found in memory that nothing wrote.
  unsigned garbage = 0;
  /// Loads outside a buffer find that too. Else a buffer goes on for ever.
  bool spoilsOutside = false;
  bool notesOverflows = false;
  /// A shuffle from a lane that takes no part gives 0, and is no hazard.
  bool shufflesZeros = false;
  /// If set, a float is compared, or made an integer, with the bits that its real number first had.
  /// Two kernels that share this choose alike however they round.
  llvm::DenseMap<uint64_t, uint64_t> *firstBits = nullptr;
  /// If set, it is told of each store to global memory, which is then not made.
  llvm::function_ref<void(uint64_t block, uint64_t address, unsigned bytes)> onStore;
  /// If set, it is told of each load of an input.
  llvm::function_ref<void(uint64_t address)> onInput;
};

struct Run {
  enum class End { Finished, TooLong, BlockTooLong, Unsupported, Trapped };

  const Code *code = nullptr;
  const Start *start = nullptr;
  End end = End::Finished;
  /// What was unsupported or trapped.
  Note cause;
  uint64_t steps = 0;

  /// By address, divided by `Page::bytes`.
  llvm::DenseMap<uint64_t, Page *> pages;
  llvm::BumpPtrAllocator allocator;
  std::vector<BufferUse> buffers;
  std::vector<PrintedLine> printed;
  std::map<HazardKey, Hazard> hazards;
  /// For each instruction that is a branch: bit 0 if a lane went on, and bit 1 if one jumped.
  std::vector<uint8_t> ways;
  /// When each block began, and its number.
  std::vector<std::pair<uint32_t, uint64_t>> blocks;

  bool overflowed = false;
  bool choseByData = false, sawTie = false, usedGlobalAtomics = false;
  /// Threads added floats to one word atomically, in an order that timing decides.
  bool addedInAnyOrder = false;
  /// A function that was only hashed, so that the bits after it are made up.
  std::optional<Note> opaque;

  Event eventOf(Record record) const;
  /// What the bytes at `address` hold now. They lie in one page.
  Value valueAt(uint64_t address, const Site &site, Inputs &inputs) const;
  Value initialAt(uint64_t address, const Site &site, Inputs &inputs) const;
};

Run execute(const Code &code, const Start &start, Inputs &inputs, const Plan &plan, Meter &meter);

} // namespace warplint::equivalence
