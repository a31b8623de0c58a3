#pragma once

// An address as a reader sees it, in plain data. It gives causes their words; no count rests on it.

#include "analysis/kernel/special_registers.h"

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <vector>

namespace llvm {
class Value;
} // namespace llvm

namespace warplint::engine {

/// A scalar in the kernel's arguments: the parameter's position, and the offset within it.
using ArgumentPlace = std::pair<unsigned, unsigned>;

/// What a value changes with, as a set of bits.
namespace varies {
inline constexpr unsigned threadX = 1, threadY = 2, threadZ = 4, lane = 8;
inline constexpr unsigned thread = threadX | threadY | threadZ | lane;
inline constexpr unsigned block = 16, iteration = 32, data = 64;
} // namespace varies

/// A value that a formula does not expand. Among the formulas of one view (plain or named),
/// variables are compared by address.
struct Variable {
  /// Empty if the user has no name for it.
  std::string name;
  /// The same, but for a special register the variable that it was stored to, if there is one.
  std::string preferredName;
  unsigned variation = 0;
  /// Of an integer; else 0.
  unsigned bits = 0;
  /// The start of an array, which the other terms count from.
  bool isBase = false;
  /// It counts the iterations of a loop.
  bool isCounter = false;
  /// It is the result of a division, and so the same for runs of lanes.
  bool isQuotient = false;
  /// It is the result of an exclusive or, as in a swizzle.
  bool isXor = false;
  /// For asking its `Explainer` about it.
  const llvm::Value *origin = nullptr;
  std::optional<ArgumentPlace> argument;
  std::optional<SpecialRegister> special;

  /// Whether it is the size of the block or of the grid along some axis.
  bool isExtent() const {
    return special && (special->kind == SpecialRegister::Kind::BlockDim ||
                       special->kind == SpecialRegister::Kind::GridDim);
  }
};

struct Term {
  /// In bytes.
  int64_t coefficient = 0;
  llvm::SmallVector<const Variable *, 3> factors;

  unsigned variation() const {
    unsigned all = 0;
    for (const Variable *factor : factors)
      all |= factor->variation;
    return all;
  }
  bool operator<(const Term &other) const {
    return std::tie(factors, coefficient) < std::tie(other.factors, other.coefficient);
  }
};

/// `&a[x * n + y + 1]` on floats is `a + 4 x n + 4 y + 4`. A variable that a loop adds to is its
/// start plus its step times a counter.
struct Formula {
  std::vector<Term> terms;
  int64_t constant = 0;
};

/// A struct that an address indexes an array of.
struct Record {
  std::string name;
  uint64_t bytes = 0;
  uint64_t alignment = 1;
  /// It holds an array or bit-fields, or a cast lays it over scalars. Its members then form one
  /// data format, and cannot be split into separate arrays.
  bool isPacked = false;
  /// It is declared in a system header, and cannot be changed.
  bool isFromLibrary = false;
};

/// A function that was inlined.
struct Frame {
  std::string function, file;
};

/// What a kernel does that ties down which thread may do what.
struct Cooperation {
  /// Lanes exchange values: shuffles, votes, or tensor-core instructions.
  bool inWarps = false;
  /// It loads or stores `wmma` fragments, which lie in plain rows of a multiple of 16 bytes.
  bool hasFragments = false;
  bool hasFences = false;
};

/// What is known of the array that an address lies in. There is one for each array, so they are
/// compared by address.
struct ArrayShape {
  /// It is a variable in shared, constant or global memory. Else the other members are empty.
  bool isVariable = false;
  unsigned dimensions = 0;
  /// Of the last dimension.
  uint64_t rowLength = 0;
  uint64_t elementBytes = 0;
  /// Of the whole. 0 for an `extern` array, whose size the launch gives.
  uint64_t bytes = 0;
  /// As declared, in bytes.
  uint64_t alignment = 0;
  /// The compiler made it of a `const` array in a function.
  bool isLocalTable = false;
};

} // namespace warplint::engine
