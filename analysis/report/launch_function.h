#pragma once

// A launch as a function of what the host code does not know. With `n` unknown,
//
//   cudaMalloc(&a, n * 4);  if (n > 0) k<<<(n + 255) / 256, 256>>>(a + 1, n);
//
// has one unknown, one buffer of `n * 4` bytes and one condition. At n = 1000 it gives 4 blocks, a
// pointer 4 bytes into 4,000, and the argument 1000. sizes.h chooses such values.

#include "analysis/report/arithmetic.h"
#include "analysis/report/launch.h"

#include <llvm/ADT/StringRef.h>

namespace warplint::symbolic {

/// An index into `LaunchFunction::terms`.
using TermId = uint32_t;
inline constexpr TermId noTerm = ~TermId{0};

/// A number that the host code does not determine.
struct Unknown {
  /// As the user writes it: "n", "view.pitch". Empty if it is never held in a variable.
  std::string name;
  /// The same in all launches of a file, and after edits of kernels and launch lines: the function
  /// that first reads it and its name, as in "run/n", and from the second such unknown on
  /// "run/n#2".
  std::string key;
  Format format;
  /// What it is on the device that is priced, such as the number of SMs.
  std::optional<int64_t> likely;

  bool operator==(const Unknown &) const = default;
};

/// Memory that pointers among the arguments point into.
struct Buffer {
  enum class Kind : uint8_t {
    /// From `cudaMalloc` or the like: aligned to 256 bytes, and apart from every other
    /// `Allocation`.
    Allocation,
    /// The start of one of several allocations, as after a swap in a loop. It may be another
    /// buffer.
    SomeAllocation,
    /// Where an unknown pointer points. It may overlap any other buffer, at any alignment. A `Size`
    /// with its key says how many bytes past a multiple of 256 it starts; the default is 0.
    Unknown,
  };

  Kind kind = Kind::Unknown;
  /// As for an `Unknown`.
  std::string name, key;
  /// `noTerm` if its size is not known.
  TermId bytes = noTerm;

  bool operator==(const Buffer &) const = default;
};

struct Term {
  enum class Kind : uint8_t {
    /// `value` holds the bits, zero-extended.
    Constant,
    /// `value` is an index into `unknowns`.
    Unknown,
    /// `operands[0]` bytes into the buffer whose index is `value`.
    Pointer,
    /// `opcode` on operands of `format`. A conversion gives the format `target`.
    Operation,
    /// `operands[0] ? operands[1] : operands[2]`
    Choice,
  };

  Kind kind = Kind::Constant;
  Opcode opcode = Opcode::Add;
  Format format, target;
  uint64_t value = 0;
  std::array<TermId, 3> operands{noTerm, noTerm, noTerm};

  bool operator==(const Term &) const = default;
};

/// A scalar in an argument.
struct Field {
  uint32_t parameter = 0, offset = 0, bytes = 0;
  TermId term = noTerm;

  bool operator==(const Field &) const = default;
};

/// The outcome of a branch on the way to the launch.
struct Condition {
  TermId term = noTerm;
  bool holds = true;

  bool operator==(const Condition &) const = default;
};

struct LaunchFunction {
  std::vector<Unknown> unknowns;
  std::vector<Buffer> buffers;
  /// Each comes after its operands, and after the size of the buffer that it points into.
  std::vector<Term> terms;
  std::array<TermId, 3> grid{}, block{};
  /// Dynamic shared memory. `noTerm` if it is not known.
  TermId sharedBytes = noTerm;
  /// Whether the program may have asked for more of it than a kernel gets by default.
  bool mayRaiseSharedLimit = true;
  /// Ordered by parameter and offset. Bytes that none covers are unknown.
  std::vector<Field> fields;
  /// Those that bear on the launch's unknowns. The program may have more.
  std::vector<Condition> conditions;

  bool operator==(const LaunchFunction &) const = default;
};

/// A pointer in an argument.
struct Pointer {
  uint32_t parameter = 0, offset = 0;
  /// An index into `LaunchFunction::buffers`.
  uint32_t buffer = 0;
  /// From the buffer's start. None if an unknown has no value.
  std::optional<int64_t> bytesIn;
};

/// A function's result. What depends on an unknown without a value, or on a division by zero, stays
/// unknown.
struct LaunchValues {
  /// Its grid, block and arguments. It may be one that no GPU starts, such as a grid of 0 blocks.
  Launch launch;
  std::optional<uint32_t> sharedBytes;
  std::vector<Pointer> pointers;
  /// One for each buffer.
  std::vector<std::optional<uint64_t>> bufferBytes;
};

/// What a test of a pointer's bits gives, such as `p % 16 == 0`.
enum class Addresses {
  /// Buffers lie far apart, at the offsets that the sizes give them.
  Assumed,
  Unknown,
};

/// The value that `sizes` has for the key, or else for the name.
std::optional<int64_t> valueIn(const Sizes &sizes, llvm::StringRef key, llvm::StringRef name = "");

/// Adds the value, or replaces the key's old one.
void setSize(Sizes &sizes, llvm::StringRef key, int64_t value);

/// The bits of each term. `unknowns` has a number for each unknown; a float gets that whole number.
std::vector<std::optional<uint64_t>>
evaluateTerms(const LaunchFunction &function, const std::vector<std::optional<int64_t>> &unknowns,
              const Sizes &sizes = {}, Addresses addresses = Addresses::Assumed);

/// The launch at these sizes. None if its conditions do not allow them.
std::optional<LaunchValues> evaluate(const LaunchFunction &function, const Sizes &sizes,
                                     Addresses addresses = Addresses::Assumed);

/// For each unknown, whether one of `roots` depends on it.
std::vector<bool> unknownsOf(const LaunchFunction &function, const std::vector<TermId> &roots);

} // namespace warplint::symbolic
