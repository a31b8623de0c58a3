#pragma once

#include "analysis/hardware/request.h"

#include <string>
#include <vector>

namespace llvm {
class BasicBlock;
class DILocation;
class Instruction;
class Value;
} // namespace llvm

namespace warplint::engine {

/// Loose joins, a bit for each: blocks at which parted lanes may, but need not, wait for each
/// other. Joins share bits if there are many.
using JoinSet = uint64_t;

inline constexpr const char *sharesLineReason =
    "a profiler may add to its line an access that the compiler moves";

/// One memory instruction of the predicted build.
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
  };

  /// The request is made just before this instruction.
  llvm::Instruction *at = nullptr;
  /// A pointer or an integer, to which `offset` is added. Null if the addresses are not modelled.
  llvm::Value *address = nullptr;
  int64_t offset = 0;
  /// The address as the source has it, where `address` also stands for those of other sites.
  llvm::Value *written = nullptr;
  /// If set, only lanes in which it holds take part.
  llvm::Value *predicate = nullptr;
  LaneMask lanes = ~LaneMask{0};

  Kind kind = Kind::Plain;
  Space space = Space::Global;
  Op op = Op::Load;
  unsigned bytes = 0;
  /// What the address is known to be a multiple of.
  unsigned alignment = 1;
  /// The width of the accesses in the source: less if they were merged, more if it was narrowed.
  unsigned sourceBytes = 0;
  /// The compiler may not merge it with others.
  bool isFixed = false;
  /// It may point into another space than `space` as well.
  bool isGeneric = false;
  /// It belongs to a private array that is expected to stay in registers, and makes no request.
  bool isInRegisters = false;
  bool isInLoop = false;
  /// Nothing but a changing address keeps it in its loop.
  bool mayLeaveLoop = false;
  /// A compiler may move it to where it has no line. A profiler then shows it on any other.
  bool mayLoseLine = false;
  /// It has a neighbour, with which a compiler merges it if it can prove the pair aligned.
  bool hasUnmergedNeighbour = false;
  /// It loads from shared memory behind a branch that guards nothing else.
  bool mayLoseGuard = false;
  /// If not 0, it is shared by the copies of one access of which a compiler keeps only one, should
  /// it find their addresses equal.
  unsigned family = 0;
  /// If not 0, it is shared by the accesses to one array that no barrier parts.
  unsigned stretch = 0;
  /// If not 0, it is shared by the accesses that the optimiser here knew to be to the same place.
  unsigned spelling = 0;

  /// The argument, variable or loaded pointer that the address is derived from, if there is one.
  const llvm::Value *object = nullptr;
  const llvm::DILocation *location = nullptr;
  /// Where a profiler shows it, if the compiler moves it away from `location`.
  const llvm::DILocation *movedTo = nullptr;

  /// Why the compiler may treat it in another way than predicted; empty if it will not.
  std::string guess;
  /// Why `address` is null.
  std::string unmodelled;
  /// Headers of enclosing loops that the compiler may unroll, though their trip count is not
  /// constant. That changes which lanes make a request together, if their counts differ.
  std::vector<const llvm::BasicBlock *> unrollable;
  /// Those on the way here, after which lanes have not surely met.
  JoinSet looseJoins = 0;
  /// The block in which a compiler may leave it, though fewer lanes need it than pass there.
  const llvm::BasicBlock *sunkFrom = nullptr;

  llvm::Value *ownAddress() const { return written ? written : address; }

  void addGuess(std::string reason) {
    if (guess.empty())
      guess = std::move(reason);
  }
};

} // namespace warplint::engine
