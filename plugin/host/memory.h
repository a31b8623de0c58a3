#pragma once

#include "plugin/host/footprint.h"
#include "plugin/host/term.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <memory>
#include <vector>

namespace warplint::host {

/// A scalar in memory.
struct Cell {
  uint64_t offset = 0;
  uint64_t bytes = 0;
  Value value = nullptr;
};

/// Ordered and disjoint. Bytes that no cell covers are unknown.
using Cells = llvm::SmallVector<Cell, 3>;

/// A cell of this size, at the start of an object, stands for all its characters. Its value is a
/// text, or an unknown that stands for one.
inline constexpr uint64_t textBytes = 1 << 20;
/// Longer arrays hold data, and are left unknown.
inline constexpr uint64_t maxElements = 128;

/// The unknowns that stand for any iteration's value of a variable, each with what the variable
/// held before the loop and what an iteration makes of it.
using ChangingValues = llvm::DenseMap<Value, std::pair<Value, Value>>;

/// The top byte of an `ObjectId`; the rest counts up. Locals come last, so a scope ends by
/// truncating the ordered objects.
enum class Storage : uint8_t {
  /// Never changes after its initialiser.
  Constant,
  /// Any function of the program may change it.
  Global,
  /// May change at any time.
  Volatile,
  Heap,
  Local,
};

inline Storage storageOf(ObjectId object) { return static_cast<Storage>(object >> 56); }
inline uint64_t serialOf(ObjectId object) { return object << 8 >> 8; }

/// Destructors are not followed. This says what one may change.
enum class Destructor : uint8_t { None, OfEscaped, OfGlobals };

/// What the host's memory holds on one path. Copies are cheap, and share what they do not change.
///
/// The invariant that makes it sound: an object whose address is held anywhere but in a term is
/// *escaped*, and code that is not followed changes only escaped objects and globals.
class Memory {
public:
  Memory(Terms &terms, Watch &watch) : terms(&terms), watch(&watch) {}

  /// Offsets are relative to `address`.
  Cells read(Value address, uint64_t bytes);
  void write(Value address, uint64_t bytes, llvm::ArrayRef<Cell> cells);
  Value load(Value address, uint64_t bytes);
  void store(Value address, uint64_t bytes, Value value) {
    write(address, bytes, Cell{0, bytes, value});
  }

  /// The C string at `pointer`: a text, an unknown that stands for it, or a choice among those.
  Value textAt(Value pointer);
  /// Accounts for a write of unknown extent.
  void forgetBehind(Value pointer) {
    write(terms->apply(Opcode::Add, {}, pointer, terms->unknown()), 1, {});
  }

  /// Marks every object that can be reached from `value`.
  void escape(Value value);
  /// The same, but for the objects that `value` itself points to.
  void escapeContents(Value value);
  bool hasEscaped(Value address) const { return objectOf(address->value).escaped; }
  /// Accounts for code that is not followed.
  void forgetEscaped(bool andGlobals);
  void forgetAll();

  void willDestroy(Value address, Destructor destructor);
  /// Accounts for the destructors of the locals from `firstLocal` on. It may also be called early.
  void runDestructors(ObjectId firstLocal);
  void endScope(ObjectId firstLocal);

  /// Marks as unstable the objects whose value depends on which of the two pieces of code runs
  /// first.
  void markConflicts(const Footprint &first, const Footprint &second);
  void forgetUnstable();

  /// Becomes `condition ? this : other`.
  void join(Value condition, const Memory &other);
  /// Generalises this memory, at the head of a loop, until it also describes `next`, which an
  /// iteration made of it. `general` gathers the values that stand for any iteration's. Objects
  /// from the serial number `firstNew` on were made by the iteration. Returns whether it changed.
  bool widen(const Memory &next, ChangingValues &general, uint64_t firstNew);

  /// Whether a function of the program was handed to code that is not followed.
  bool functionEscaped = false;
  /// Whether an unknown pointer may point to a global that has not escaped: code that is not
  /// followed takes addresses unseen.
  bool globalsAreExposed = true;

private:
  struct Object {
    Cells cells;
    bool escaped = false;
    Destructor destructor = Destructor::None;
  };
  using Entry = std::pair<ObjectId, std::shared_ptr<Object>>;

  const Object &objectOf(ObjectId id) const;
  Object &edit(ObjectId id);
  const Cell *textIn(Value address) const;
  Value shadowOf(Value address, uint64_t bytes);
  void forgetShadow();
  /// Changes one object, whatever else may alias it.
  void place(Value address, uint64_t bytes, llvm::ArrayRef<Cell> cells);
  void escapeObject(ObjectId id);
  void forget(ObjectId id);
  llvm::SmallVector<ObjectId> unshared(const Memory &other) const;
  Cells merge(Value condition, llvm::ArrayRef<Cell> ifTrue, llvm::ArrayRef<Cell> ifFalse,
              std::vector<Value> &lost);
  Value generalise(Value old, Value next, ChangingValues &general);

  Terms *terms;
  Watch *watch;
  /// Ordered by identity. Nothing is known of the objects that are missing.
  std::vector<Entry> objects;
};

} // namespace warplint::host
