#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>

namespace warplint {

/// The kinds of change that cure a finding, each with its numbers. `name` stands for it in JSON.
namespace remedy {

// Which thread does what.

/// `lanes` neighbouring lanes walk the row that one thread walks now.
struct ShareRows {
  static constexpr const char *name = "share-rows";
  /// A power of two, from 2 to 32.
  unsigned lanes = 0;
  /// The elements of a row; 0 if its bounds are loaded.
  uint64_t rowLength = 0;
  bool operator==(const ShareRows &) const = default;
};

/// x changes roles with y (`axis` 1) or z (2), in the kernel and its launches.
struct SwapAxes {
  static constexpr const char *name = "swap-axes";
  unsigned axis = 1;
  /// The block's shape afterwards.
  std::array<uint32_t, 3> block{};
  bool operator==(const SwapAxes &) const = default;
};

/// The lanes follow the subject, an index that now comes from a block, a quotient or another axis.
struct ExchangeIndices {
  static constexpr const char *name = "exchange-indices";
  bool operator==(const ExchangeIndices &) const = default;
};

/// The block becomes wider in x, and the grid follows.
struct WidenBlock {
  static constexpr const char *name = "widen-block";
  std::array<uint32_t, 3> block{};
  bool operator==(const WidenBlock &) const = default;
};

// How the data moves.

/// The subject passes through a tile in shared memory, with 32 rows of `rowLength` elements.
struct StageTile {
  static constexpr const char *name = "stage-tile";
  unsigned rowLength = 0;
  /// The tile holds rows that the block shares. Else it serves a transpose.
  bool holdsSharedRows = false;
  bool operator==(const StageTile &) const = default;
};

/// A warp moves its records of the subject as flat words, each lane the one after its neighbour's.
struct FlattenRecords {
  static constexpr const char *name = "flatten-records";
  unsigned recordBytes = 0;
  /// What shared memory leaves free after each record.
  unsigned paddingBytes = 0;
  bool operator==(const FlattenRecords &) const = default;
};

/// Lanes with equal addresses in the subject combine their values, and one makes the atomic.
struct CombineAtomics {
  static constexpr const char *name = "combine-atomics";
  /// The most lanes of a request on one word.
  unsigned lanes = 0;
  bool operator==(const CombineAtomics &) const = default;
};

/// One access of `bytes` replaces neighbouring accesses to the subject.
struct Vectorize {
  static constexpr const char *name = "vectorize";
  unsigned bytes = 0;
  bool operator==(const Vectorize &) const = default;
};

/// The subject, a struct, is aligned to `bytes`, so that it moves in one access.
struct AlignStruct {
  static constexpr const char *name = "align-struct";
  unsigned bytes = 0;
  bool operator==(const AlignStruct &) const = default;
};

/// CUB's transposing algorithm replaces its direct one.
struct ChangeAlgorithm {
  static constexpr const char *name = "change-algorithm";
  bool operator==(const ChangeAlgorithm &) const = default;
};

// Where the elements of the subject, a shared array, lie. Lengths count elements of `elementBytes`.

/// Element i moves to `i + i / rowLength * amount`.
struct PadRows {
  static constexpr const char *name = "pad-rows";
  unsigned elementBytes = 0, rowLength = 0, amount = 0;
  /// The code knows no such rows: they are the 128 bytes of the banks.
  bool isSkew = false;
  bool operator==(const PadRows &) const = default;
};

/// Column c of row r moves to `c ^ (r / rowsPerStep % period * cell)`. Cells stay whole, and
/// `rowLength` is a multiple of `period * cell`.
struct Swizzle {
  static constexpr const char *name = "swizzle";
  unsigned elementBytes = 0, rowLength = 0, cell = 0, rowsPerStep = 0, period = 0;
  bool operator==(const Swizzle &) const = default;
};

// Where other data lies. Code that is not seen shares it, so these stay advice.

/// Each field of the subject, a struct, gets an array of its own.
struct SeparateFields {
  static constexpr const char *name = "separate-fields";
  bool operator==(const SeparateFields &) const = default;
};

/// The subject is stored transposed, or packed if only one column of it is used.
struct TransposeArray {
  static constexpr const char *name = "transpose-array";
  bool operator==(const TransposeArray &) const = default;
};

/// Rows of `rowBytes`, whose length the subject holds, are padded to whole sectors.
struct PadPitch {
  static constexpr const char *name = "pad-pitch";
  uint64_t rowBytes = 0;
  bool operator==(const PadPitch &) const = default;
};

/// The subject starts `bytes` later in its allocation.
struct ShiftArray {
  static constexpr const char *name = "shift-array";
  unsigned bytes = 0;
  bool operator==(const ShiftArray &) const = default;
};

/// The subject leaves constant or local memory.
struct ChangeSpace {
  static constexpr const char *name = "change-space";
  bool operator==(const ChangeSpace &) const = default;
};

using Change =
    std::variant<ShareRows, SwapAxes, ExchangeIndices, WidenBlock, StageTile, FlattenRecords,
                 CombineAtomics, Vectorize, AlignStruct, ChangeAlgorithm, PadRows, Swizzle,
                 SeparateFields, TransposeArray, PadPitch, ShiftArray, ChangeSpace>;

} // namespace remedy

/// A change that cured a finding when it was tried in the model. plugin/rewrite turns it to edits.
struct Remedy {
  remedy::Change change;
  /// The array, struct or variable that the change is confined to; empty for a whole kernel.
  std::string subject;

  /// Null if it is of another kind.
  template <class Kind> const Kind *as() const { return std::get_if<Kind>(&change); }
  bool operator==(const Remedy &) const = default;
};

} // namespace warplint
