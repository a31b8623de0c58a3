#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/DebugLoc.h>
#include <llvm/IR/ValueHandle.h>

namespace llvm {
class Function;
} // namespace llvm

namespace warplint::engine {

/// What happened to one load or store. It is kept in the instruction, so that copies have it too.
enum class Mark {
  /// It is a piece of a struct copy that the compiler will not merge again.
  Fixed,
  /// It left a loop, or went into a loop's preheader. The mark holds the loop's location.
  Moved,
  /// The load of a struct that is only stored again, and that became one copy with that store. The
  /// mark holds the location of the other of the two.
  Forwarded,
  /// It loads one field in the copy of a struct that is aligned for a wider access. nvcc loads such
  /// a struct at once, so the field does not move away from the others.
  Field,
};

void setMark(llvm::Instruction &access, Mark mark, const llvm::DILocation *where = nullptr);
bool hasMark(const llvm::Instruction &access, Mark mark);
const llvm::DILocation *locationIn(const llvm::Instruction &access, Mark mark);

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
