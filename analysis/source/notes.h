#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/DebugLoc.h>
#include <llvm/IR/ValueHandle.h>

namespace llvm {
class Function;
} // namespace llvm

namespace warplint::engine {

/// What the optimiser has to say about a kernel that its IR does not.
struct Notes {
  /// A loop with a constant trip count was too large to unroll, though a compiler would.
  bool unrollingStopped = false;
  /// A loop was unrolled that is large enough for a compiler to decide otherwise.
  bool unrolledLargeLoop = false;
  /// A loop without a constant trip count was unrolled, by a factor that is a guess.
  bool unrolledInPart = false;
  /// A jump led into the middle of a loop.
  bool wasIrreducible = false;
  /// See `readsUnwrittenArray`.
  bool readsUnwritten = false;
  /// A call stays a call in the compiler's code.
  bool callsFunction = false;
  /// Loads that moved into a branch in a way that a compiler need not follow, and their old blocks.
  std::vector<std::pair<llvm::WeakVH, llvm::WeakVH>> sunk;
};

/// What happened to one load or store. It is kept in the instruction, so that copies have it too.
enum class Mark {
  /// It is a piece of a struct copy that the compiler will not merge again.
  Fixed,
  /// It is a piece of a struct copy whose pieces cannot be foreseen.
  UnsurePiece,
  /// It left a loop, or went into a loop's preheader. The mark holds the loop's location.
  Moved,
  /// It was made to feed a loop's first iteration; later ones reuse a value.
  Carried,
  /// It loads a struct that is only copied on, and is made with that copy. The mark holds the
  /// location of the other of the two.
  Forwarded,
  /// Whether it is made again and again, or once, rests on a compiler's skill.
  Reused,
  /// It was copied for one way through a branch, or moved ahead of the branch that guarded it.
  Rerouted,
};

void setMark(llvm::Instruction &access, Mark mark, const llvm::DILocation *where = nullptr);
bool hasMark(const llvm::Instruction &access, Mark mark);
const llvm::DILocation *locationIn(const llvm::Instruction &access, Mark mark);

/// Runs `change`. Where it drops some of the copies that unrolling made of an access, the rest are
/// marked `Reused`. Where it adds copies, all are marked `Rerouted`.
void markChangedCopies(llvm::Function &function, llvm::function_ref<void()> change);

/// Runs `change`, and marks the loads that it moves ahead of their branch `Rerouted`.
void markFreedLoads(llvm::Function &function, llvm::function_ref<void()> change);

/// Passes that move an instruction drop its location and its marks. This puts them back.
class Provenance {
public:
  explicit Provenance(llvm::Function &function);

  /// Also gives new accesses the location of one that they replace. Calls `moved` for each access
  /// that is now in another block, with whether it is a new one.
  void restore(llvm::function_ref<void(llvm::Instruction &, bool)> moved = nullptr);

private:
  struct Record {
    llvm::WeakVH access;
    llvm::WeakVH block;
    llvm::WeakTrackingVH pointer;
    bool isLoad;
    llvm::DebugLoc location;
    llvm::SmallVector<std::pair<unsigned, llvm::MDNode *>, 2> marks;
  };

  llvm::Function &function;
  std::vector<Record> records;
};

} // namespace warplint::engine
