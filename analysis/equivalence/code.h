#pragma once

// A kernel as the executor runs it: one list of instructions on scalars, without calls.

#include "analysis/equivalence/numbers.h"
#include "analysis/kernel/special_registers.h"
#include "analysis/report/location.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace warplint::equivalence {

/// The operands are called a, b and c.
enum class Op : uint8_t {
  // Integers of `width` bits, zero-extended.
  Move,
  // For the next three, `number` 1 says that a signed overflow is undefined.
  Add,
  Subtract,
  Multiply,
  /// a + b * `number`, where b is signed and has `width` bits.
  Index,
  /// `variant` 1 says that it is a truncation.
  And,
  Or,
  Xor,
  /// From `number` bits.
  SignExtend,
  // For these, `variant` says whether the operands are signed.
  MultiplyHigh,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  CountOnes,
  CountLeadingZeros,
  ReverseBits,
  /// Of numbers of `format`. `variant` is LLVM's predicate.
  Compare,
  /// a if it stands in the relation `variant` to b, and else b.
  Extreme,
  Select,

  // Floats of `format`. `variant` is the rounding, and `number` goes into the hash.
  FloatAdd,
  FloatMultiply,
  FloatDivide,
  FloatFma,
  Negate,
  /// From `source` to `format`. An integer has `width` bits, and is signed if `number` is 1.
  Convert,
  /// The entry `variant` of the maths library.
  Function,
  /// An unknown function of a, b and c, named by its site.
  Opaque,

  // Memory at the address a. `number` is the site.
  Load,
  Store,
  /// `variant` is an `AtomicOp` on b. A swap stores c.
  Atomic,
  /// Stores b when the thread next waits for its group.
  StoreLater,
  CommitGroup,
  /// Until at most a groups are left.
  WaitGroups,
  Fence,
  /// Whether a points into the `Space` `variant`.
  IsInSpace,

  // Among the lanes in the mask a.
  SyncWarp,
  /// b of the lane c.
  Shuffle,
  Ballot,
  Match,
  /// `variant` is an `AtomicOp`.
  Reduce,
  ActiveMask,

  /// The barrier a, for b threads or with 0 for all. Gives how many have a true c. With `variant`
  /// 1, all must come to this very instruction.
  Barrier,
  /// `variant` is a `SpecialRegister::Kind`, and `number` the axis.
  Special,
  /// Adds a to the thread's line of output. `variant` 1 ends the line.
  Print,
  /// Only in the IR: the bytes at the offset `number` of the parameter a.
  Parameter,

  /// To `number`.
  Jump,
  /// To the next instruction if a, and else to `number`.
  Branch,
  Exit,
  Trap,
  /// Ends the run. Its site says what is missing.
  Unsupported,
};

constexpr bool readsMemory(Op op) { return op == Op::Load || op == Op::Atomic; }
constexpr bool accessesMemory(Op op) { return op >= Op::Load && op <= Op::StoreLater; }

enum class AtomicOp : uint8_t {
  Exchange,
  Swap,
  Add,
  And,
  Or,
  Xor,
  Max,
  Min,
  UnsignedMax,
  UnsignedMin,
  Increment,
  Decrement,
};

enum class Space : uint8_t { Global, Shared, Local };

/// A number before `allocateRegisters`, and then a slot. A traced register takes three slots, for
/// the three words of a `Value`. Any other holds only constants.
struct Register {
  uint32_t index : 31 = 0;
  uint32_t isTraced : 1 = 0;
};

struct Instruction {
  Op op = Op::Move;
  uint8_t width = 64, variant = 0;
  Format format = Format::Integer, source = Format::Integer;
  /// Whether data can decide its address, its choice or its lanes.
  bool choosesByData = false;
  /// Of a sum: a is never -0, so that adding 0 leaves it as it is.
  bool absorbsZero = false;
  /// Whether survey.h computes it, and whether it is one of the decisions there.
  bool isSurveyed = false, decides = false;
  /// Register 0 holds 0, and stands for none.
  Register result, a, b, c;
  uint32_t place = 0;
  uint64_t number = 0;
};

/// What a kernel uses a word of its input for, which says what values make sense there. A later
/// kind overrides an earlier one.
struct Role {
  enum class Kind : uint8_t { None, Number, Real, Index, Bound, Pointer };

  Kind kind = Kind::None;
  Format format = Format::Integer;
  uint8_t bytes = 4;
};

/// An instruction that accesses memory, or that needs words.
struct Site {
  uint32_t place = 0;
  uint8_t bytes = 0;
  /// Of the floats that it moves, also where it moves them as integers.
  Format format = Format::Integer;
  bool isAtomic = false, isVolatile = false;
  uint32_t alignment = 1;
  /// The size of the struct that it takes a part of, or its own.
  uint32_t recordBytes = 0;
  /// The `Object` that its address is known to point into, or 0.
  uint32_t object = 0;
  Role role;
  std::string text;
};

struct Place {
  /// The innermost outside system headers.
  Location location;
  /// Equal for lines that have the same code.
  uint64_t signature = 0;
  bool isInLibrary = false;
};

/// A variable in shared or local memory. That with the index `i` has the address `i << windowBits`,
/// which fits in 32 bits as a GPU's does.
struct Object {
  Space space = Space::Global;
  bool isDynamic = false;
  /// In the block's shared memory or the thread's frame.
  uint32_t offset = 0, bytes = 0;
  std::string name;
};

inline constexpr unsigned windowBits = 20, mostObjects = 4095;
/// The most that any GPU gives a block.
inline constexpr uint32_t mostSharedBytes = 227 * 1024;

/// A `__device__` or `__constant__` variable, or a literal.
struct Variable {
  std::string name, key;
  uint64_t bytes = 0;
  /// Empty if it starts as zeros, which the host is taken to replace.
  std::string initial;
  bool isConstant = false;
};

/// A scalar in the kernel's arguments.
struct Parameter {
  uint32_t position = 0, offset = 0;
  Role role;
  std::string name;
  bool isRestricted = false;
};

/// A register that is set before the kernel starts.
struct Preset {
  /// For the last two `value` is added to the address, or ignored.
  enum class Kind : uint8_t { Constant, Undefined, Variable, Parameter };

  Kind kind = Kind::Constant;
  uint8_t width = 64;
  uint32_t index = 0;
  uint64_t value = 0;
  Register target;
};

/// What a value can change with, as a set of bits.
namespace depends {
inline constexpr uint64_t data = 1, grid = 2, block = 4, activeLanes = 8;
constexpr uint64_t parameter(size_t index) { return uint64_t{16} << index % 60; }
} // namespace depends

struct Branch {
  uint32_t at = 0;
  bool leavesLoop = false;
  uint64_t dependences = 0;
  /// The integer that its condition compares with.
  std::optional<int64_t> constant;
  /// If its condition tests for equality, the way of equal values, as in `Run::ways`. Else 0.
  uint8_t wayIfEqual = 0;
};

struct Code {
  std::vector<Instruction> instructions;
  std::vector<Preset> presets;
  std::vector<Site> sites;
  std::vector<Place> places{1};
  std::vector<Object> objects{1};
  std::vector<Variable> variables;
  std::vector<Parameter> parameters;
  std::vector<Branch> branches;
  /// The signatures of all lines of the source, also of those that were folded away.
  std::set<uint64_t> signatures;
  /// What data is compared with.
  std::set<double> thresholds;
  uint32_t registers = 1, sharedBytes = 0, frameBytes = 0;
  /// No store is narrower or less aligned, so races are tracked in units of `1 << granuleBits`.
  unsigned granuleBits = 2;
  /// From `__launch_bounds__`, or 0.
  uint32_t mostThreads = 0;
  /// The coarsest format that it computes in, or `Integer`.
  Format precision = Format::Integer;
  /// Whether it computes with a number such as 0.1f, which stands for one that no float holds.
  bool hasRoundedConstants = false;

  /// Along `axis`, or along any.
  bool reads(engine::SpecialRegister::Kind kind, std::optional<unsigned> axis = {}) const;
};

/// Sets which registers are traced, what branches depend on, and the formats of stores. Each pair
/// in `controls` is a register, and a condition that decides its value.
void analyzeFlow(Code &code, const std::vector<std::pair<Register, Register>> &controls);

/// Sets the role of each load.
void assignRoles(Code &code);

/// Lets registers that are never live together share slots. A result shares none with an operand.
void allocateRegisters(Code &code);

} // namespace warplint::equivalence
