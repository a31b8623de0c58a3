#pragma once

#include "analysis/kernel/primitives.h"
#include "analysis/kernel/site.h"
#include "analysis/warp/lanes.h"

#include <optional>
#include <set>
#include <vector>

namespace llvm {
class BasicBlock;
class Value;
class raw_ostream;
} // namespace llvm

namespace warplint::engine {

using Register = uint32_t;

enum class Opcode : uint8_t {
  Add,
  Sub,
  Mul,
  Shl,
  UDiv,
  SDiv,
  URem,
  SRem,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  /// `detail` is the `CmpInst::Predicate`.
  Compare,
  Select,
  ZExt,
  SExt,
  Trunc,
  /// `detail` is a `BitFunction`.
  Bits,
  /// `detail` is a `FloatMode`.
  Float,
  /// `detail` is the `CmpInst::Predicate`.
  FloatCompare,
  /// Of `a`, by the lane or distance `b` and PTX's packed bounds `c`. `detail` is a `ShuffleMode`.
  Shuffle,
  /// These six are the `Primitive`s of the same names.
  Split,
  Join,
  Ballot,
  Match,
  Reduce,
  IsInSpace,
  /// `detail` is a `LaunchValue`.
  Launch,
  /// The bytes of a kernel argument at address `a`. `detail` is a `ValueKind`.
  ReadArgument,
  /// The bytes of a constant table at address `a`.
  ReadTable,
  /// Data at address `a`. `detail` is a `ValueKind`.
  Load,
  /// Some function of `a` and `b`. `detail` is a `ValueKind`.
  Unmodelled,
  /// A request of site number `detail` for address `a`, by the lanes in which `b` holds, from each
  /// group in `c`.
  Access,
};

enum class BitFunction { PopCount, LeadingZeros, TrailingZeros, Reverse, MulHigh };
enum class ShuffleMode { Index, Up, Down, Butterfly };
enum class ValueKind { Integer, Float, Pointer };

/// Those with an axis stand in the order x, y, z.
enum class LaunchValue { BlockDim = 0, GridDim = 3, BlockIndex = 6, Thread = 9, Lane };

struct Operation {
  Opcode opcode;
  /// The widths of the result and of `a`.
  uint8_t bits = 64;
  uint8_t operandBits = 64;
  bool isExitTest = false;
  uint32_t detail = 0;
  Register result = 0;
  /// Operands that are not used name register 0, which holds 0.
  Register a = 0, b = 0, c = 0;
  const llvm::Value *origin = nullptr;
};

struct Edge {
  struct Copy {
    Register to, from;
  };

  unsigned target = 0;
  /// The number of loops that enclose both ends.
  unsigned depth = 0;
  /// What the target's phis take.
  std::vector<Copy> copies;
};

struct Phi {
  Register value;
  unsigned bits;
};

struct Block {
  const llvm::BasicBlock *origin = nullptr;
  std::vector<Phi> phis;
  /// The blocks whose branches decide by which edge a lane arrives.
  std::vector<unsigned> selectors;
  /// The blocks whose branches decide directly whether a lane arrives at all.
  std::vector<unsigned> controllers;
  std::vector<Operation> operations;
  /// None for a return. With two, the first is taken where `condition` holds.
  std::vector<Edge> edges;
  Register condition = 0;
  bool isInLoop = false;
  /// For the header of a loop, which is a run of blocks: one past its last block. Else 0.
  unsigned loopEnd = 0;
  /// For the header of a loop, the blocks whose branches decide when a lane leaves it.
  std::vector<unsigned> exitDeciders;
};

/// What the addresses and branches of a kernel depend on, in a form that is quick to interpret.
struct Code {
  /// Every edge leads to a later block, but for each loop's one edge back to its header.
  std::vector<Block> blocks;
  /// As they are before the kernel starts: constants hold their values.
  std::vector<Lanes> registers;
  /// For each site, the number of its block.
  std::vector<unsigned> siteBlocks;
  /// For each site, the register of its `length`, or of the number of its destination's 32 bytes.
  std::vector<Register> copyOperands;
  /// The names of the instructions in it that are not modelled.
  std::set<std::string> unmodelled;

  bool isInLoop(unsigned site) const { return blocks[siteBlocks[site]].isInLoop; }
};

void dump(const Code &code, llvm::raw_ostream &out);

} // namespace warplint::engine
