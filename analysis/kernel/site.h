#pragma once

#include "analysis/hardware/request.h"
#include "analysis/kernel/reason.h"

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace warplint::engine {

/// One memory instruction: all that its counts depend on, and nothing of its names or its place.
struct Site {
  enum class Kind {
    Plain,
    /// The shared half of a `cp.async`, or a global half that bypasses L1 or is cut short. Lanes
    /// share no word in it.
    AsyncCopy,
    /// `ldmatrix` or `stmatrix`: each lane names a row of 16 bytes.
    Matrix,
    /// An atomic that adds 1. In shared memory, the lanes on one word are counted in one pass.
    Increment,
    /// A load through a generic address that leads into shared memory. Lanes do not pair up in it.
    GenericLoad,
    /// The lanes that reach into the shared memory of another block of the cluster. They take
    /// sectors, as in global memory, and no wavefronts of their own SM.
    Remote,
  };

  /// The request is made just before this instruction.
  llvm::Instruction *at = nullptr;
  /// A pointer or an integer, to which `offset` is added. Null if the addresses are not modelled.
  llvm::Value *address = nullptr;
  int64_t offset = 0;
  /// If set, only lanes in which it holds take part.
  llvm::Value *predicate = nullptr;
  /// If set, lanes with different values make separate requests; see `Primitive`.
  llvm::Value *group = nullptr;
  /// For the global half of a `cp.async.cg`, its address in shared memory.
  llvm::Value *destination = nullptr;
  /// For a bulk copy, its bytes. Each lane then makes a request of its own.
  llvm::Value *length = nullptr;
  /// The lanes that give an address at all.
  LaneMask lanes = ~LaneMask{0};

  Kind kind = Kind::Plain;
  Space space = Space::Global;
  Op op = Op::Load;
  unsigned bytes = 0;
  /// It may point into another space than `space` as well.
  bool isGeneric = false;
  /// An atomic of machine code that writes the old value to a register.
  bool returnsValue = false;
  /// Why `address` is null.
  Reason unmodelled;
  /// Why its counts are not exact, if there is a reason of its own.
  Reason caveat;
};

} // namespace warplint::engine
