#pragma once

#include "analysis/report/arithmetic.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint::host {

using symbolic::Format;
using symbolic::Opcode;

using ObjectId = uint64_t;

/// Constant strings have the object numbers from `firstText` to `2 * firstText`.
inline constexpr ObjectId firstText = ObjectId{1} << 55;

/// An immutable scalar of the host program. Terms are unique, so two that are the same object are
/// equal at run time: with `n` unknown, both `n * 2` in `f(n * 2, n * 2)` are one term.
struct Term {
  enum class Kind : uint8_t {
    /// `value` holds the bits, zero-extended.
    Constant,
    /// `value` tells it from other unknowns.
    Unknown,
    /// `operands[0]` bytes into the host object `value`.
    Address,
    /// `operands[0]` bytes into the device allocation `value`.
    Allocation,
    /// The address of `function()`.
    Function,
    /// `opcode` on operands of `format`. A conversion has its result's format in `value`.
    Operation,
    /// `operands[0] ? operands[1] : operands[2]`, where two paths have met.
    Choice,
  };

  Kind kind = Kind::Unknown;
  Opcode opcode = Opcode::Add;
  Format format;
  uint64_t value = 0;
  std::array<const Term *, 3> operands{};

  /// One bit, by hash, for each unknown in it: terms that share no bit share no unknown.
  uint64_t unknowns = 0;
  /// Some way of deciding the choices in it leaves nothing unknown.
  bool mayBeKnown = false;
  /// A host address or a function occurs in it.
  bool holdsAddress = false;
  /// It is a constant, or a choice among constants.
  bool enumerated = false;
  /// It is an unknown that stands for a variable's value in any iteration of a loop.
  bool isOfLoop = false;
  /// The number of alternatives, if it is a choice. Saturates, as does `depth`.
  uint8_t alternatives = 1;
  uint8_t depth = 1;
  /// When it was made; see `Terms::known`.
  uint16_t generation = 0;

  bool is(Kind other) const { return kind == other; }
  bool isConstant() const { return is(Kind::Constant); }
  bool isConstant(uint64_t bits) const { return isConstant() && value == bits; }
  bool isPointer() const { return is(Kind::Address) || is(Kind::Allocation); }
  bool isOperation(Opcode code) const { return is(Kind::Operation) && opcode == code; }
  /// Whether it is a choice with few enough alternatives to try each.
  bool isSmallChoice() const { return is(Kind::Choice) && alternatives <= 32; }
  const clang::FunctionDecl *function() const;
};

using Value = const Term *;

/// Makes and owns terms, and folds what is constant.
class Terms {
public:
  Value constant(uint64_t bits);
  /// A value that equals no other.
  Value unknown(bool isOfLoop = false);
  Value address(ObjectId object);
  /// The start of a new device allocation.
  Value allocation();
  Value function(const clang::FunctionDecl *function);
  /// The address of a constant C string. Equal texts are one term.
  Value text(llvm::StringRef characters);
  /// What follows `pointer`, if that points into such a text.
  std::optional<llvm::StringRef> charactersAt(Value pointer) const;
  /// `pointer`'s object or allocation at another offset.
  Value withOffset(Value pointer, Value offset);
  /// Makes it unknown, from now on, whether a pointer into that object is null or equals another
  /// pointer.
  void unsettle(Value address) { unsettled.insert(address->value); }
  /// Another allocation, at the same offset as `pointer`.
  Value reallocated(Value pointer) { return withOffset(allocation(), pointer->operands[0]); }

  Value apply(Opcode opcode, Format format, Value left, Value right = nullptr);
  Value convert(Value value, Format from, Format to);
  Value advance(Value pointer, uint64_t bytes);
  Value isZero(Value value, Format format = {});
  Value isNonZero(Value value, Format format = {});
  /// `condition` is 0 or 1.
  Value choice(Value condition, Value ifTrue, Value ifFalse);
  /// `term` with other operands.
  Value rebuild(Value term, const std::array<Value, 3> &operands);

private:
  /// An entry of the table of unique terms. A large file makes millions, so an entry is small, and
  /// holds enough to reject most look-ups without reading its term.
  struct Entry {
    Value term;
    uint64_t hash;
  };
  struct EntryInfo {
    static Entry getEmptyKey() { return {nullptr, 0}; }
    static Entry getTombstoneKey() { return {nullptr, 1}; }
    static unsigned getHashValue(const Entry &entry) { return entry.hash; }
    static bool isEqual(const Entry &a, const Entry &b);
  };

  Value make(Term term);
  Value intern(Term term);
  Value operation(Term term);
  Value pointerOperation(const Term &term);

  llvm::BumpPtrAllocator storage;
  /// By the latest generation among a term's operands and object. Most new terms are made of recent
  /// ones, so the table in use stays in the processor's cache.
  std::deque<llvm::DenseSet<Entry, EntryInfo>> known;
  llvm::StringMap<ObjectId> textIds;
  std::vector<llvm::StringRef> texts;
  llvm::DenseSet<ObjectId> unsettled;
  uint64_t serial = 0;
};

} // namespace warplint::host
