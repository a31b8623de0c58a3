#include "plugin/host/term.h"

#include <llvm/ADT/Hashing.h>

#include <algorithm>
#include <bit>

namespace warplint::host {
namespace {

using Kind = Term::Kind;

constexpr size_t bytesOfGeneration = 1 << 17;
constexpr uint64_t objectsOfGeneration = 1 << 10;

uint16_t encode(Format format) { return std::bit_cast<uint16_t>(format); }

uint8_t saturated(unsigned count) { return std::min(count, 255U); }

bool isTruthValue(Value term) {
  return term->isOperation(Opcode::Equal) || term->isOperation(Opcode::Less);
}

bool isNonNull(Value term) { return term->isPointer() || term->is(Kind::Function); }

/// All that makes a term what it is; the rest is derived.
std::array<uint64_t, 5> identityOf(const Term &term) {
  uint64_t head = static_cast<uint32_t>(term.kind) << 24 |
                  static_cast<uint32_t>(term.opcode) << 16 | encode(term.format);
  auto operand = [&](size_t i) { return std::bit_cast<uintptr_t>(term.operands[i]); };
  return {head, term.value, operand(0), operand(1), operand(2)};
}

void deriveProperties(Term &term) {
  term.mayBeKnown = !term.is(Kind::Unknown);
  term.holdsAddress = term.is(Kind::Address) || term.is(Kind::Function);
  term.enumerated = term.isConstant();
  // How two pointers compare is an unknown too.
  term.unknowns = term.isPointer() || term.is(Kind::Function) ? 1 : 0;
  for (Value operand : term.operands) {
    if (!operand)
      continue;
    term.unknowns |= operand->unknowns;
    term.mayBeKnown &= operand->mayBeKnown;
    term.holdsAddress |= operand->holdsAddress && !isTruthValue(&term);
    term.depth = std::max(term.depth, saturated(operand->depth + 1));
  }
  if (term.is(Kind::Choice)) {
    auto [condition, ifTrue, ifFalse] = term.operands;
    term.mayBeKnown = ifTrue->mayBeKnown || ifFalse->mayBeKnown;
    term.enumerated = ifTrue->enumerated && ifFalse->enumerated;
    term.alternatives = saturated(ifTrue->alternatives + ifFalse->alternatives);
  }
}

/// The integer `n` of `n < 1 ? 1 : n`, `1 < n ? n : 1` or `n == 0 ? 1 : n`; else null.
Value raisedToOne(Value condition, Value ifTrue, Value ifFalse) {
  if (!condition->is(Term::Kind::Operation) || condition->format.kind == Format::Kind::Float)
    return nullptr;
  auto [left, right, none] = condition->operands;
  bool isLess = condition->opcode == Opcode::Less;
  if (ifTrue->isConstant(1) && ifFalse == left &&
      (isLess ? right->isConstant(1) : condition->opcode == Opcode::Equal && right->isConstant(0)))
    return left;
  bool isAbove = isLess && (left->isConstant(0) || left->isConstant(1));
  return isAbove && ifTrue == right && ifFalse->isConstant(1) ? right : nullptr;
}

} // namespace

const clang::FunctionDecl *Term::function() const {
  return std::bit_cast<const clang::FunctionDecl *>(value);
}

bool Terms::EntryInfo::isEqual(const Entry &a, const Entry &b) {
  return a.hash == b.hash &&
         (a.term == b.term || (a.term && b.term && identityOf(*a.term) == identityOf(*b.term)));
}

Value Terms::make(Term term) {
  term.generation = static_cast<uint16_t>(storage.getBytesAllocated() / bytesOfGeneration);
  return new (storage) Term(term);
}

Value Terms::intern(Term term) {
  size_t latest =
      term.is(Kind::Address) ? static_cast<uint16_t>(term.value / objectsOfGeneration) : 0;
  for (Value operand : term.operands)
    latest = std::max<size_t>(latest, operand ? operand->generation : 0);
  if (latest >= known.size())
    known.resize(latest + 1);
  auto [entry, isNew] = known[latest].insert({&term, llvm::hash_combine_range(identityOf(term))});
  if (isNew) {
    deriveProperties(term);
    entry->term = make(term);
  }
  return entry->term;
}

Value Terms::constant(uint64_t bits) { return intern({.kind = Kind::Constant, .value = bits}); }

Value Terms::unknown(bool isOfLoop) {
  ++serial;
  return make({.value = serial, .unknowns = uint64_t{1} << serial % 64, .isOfLoop = isOfLoop});
}

Value Terms::address(ObjectId object) {
  return intern({.kind = Kind::Address, .value = object, .operands = {constant(0)}});
}

Value Terms::allocation() {
  return intern({.kind = Kind::Allocation, .value = ++serial, .operands = {constant(0)}});
}

Value Terms::function(const clang::FunctionDecl *function) {
  return intern({.kind = Kind::Function, .value = std::bit_cast<uint64_t>(function)});
}

Value Terms::text(llvm::StringRef characters) {
  auto [entry, isNew] = textIds.try_emplace(characters, firstText + texts.size());
  if (isNew)
    texts.push_back(entry->first());
  return address(entry->second);
}

std::optional<llvm::StringRef> Terms::charactersAt(Value pointer) const {
  if (!pointer->is(Kind::Address) || pointer->value - firstText >= texts.size())
    return std::nullopt;
  llvm::StringRef whole = texts[pointer->value - firstText];
  Value offset = pointer->operands[0];
  if (!offset->isConstant() || offset->value > whole.size())
    return std::nullopt;
  return whole.drop_front(offset->value);
}

Value Terms::withOffset(Value pointer, Value offset) {
  return intern({.kind = pointer->kind, .value = pointer->value, .operands = {offset}});
}

Value Terms::apply(Opcode opcode, Format format, Value left, Value right) {
  return operation(
      {.kind = Kind::Operation, .opcode = opcode, .format = format, .operands = {left, right}});
}

Value Terms::convert(Value value, Format from, Format to) {
  bool integers = from.kind != Format::Kind::Float && to.kind != Format::Kind::Float;
  bool keepsBits =
      from.bits == to.bits || (from.bits < to.bits && from.kind == Format::Kind::Unsigned);
  if (from == to || (integers && keepsBits))
    return value;
  return operation({Kind::Operation, Opcode::Convert, from, encode(to), {value}});
}

Value Terms::advance(Value pointer, uint64_t bytes) {
  return bytes == 0 ? pointer : apply(Opcode::Add, {}, pointer, constant(bytes));
}

Value Terms::isZero(Value value, Format format) {
  return apply(Opcode::Equal, format, value, constant(0));
}

Value Terms::isNonZero(Value value, Format format) { return isZero(isZero(value, format)); }

/// The result of an operation on pointers where it can be told, else null.
Value Terms::pointerOperation(const Term &term) {
  auto [left, right, none] = term.operands;
  if (!right || term.format.bits != 64)
    return nullptr;
  if (term.opcode == Opcode::Equal && left->is(Kind::Address) && unsettled.contains(left->value))
    return apply(Opcode::Equal, {}, unknown(), constant(0));
  if (term.opcode == Opcode::Equal && isNonNull(left) && right->isConstant(0))
    return constant(0);
  if (!left->isPointer())
    return nullptr;
  bool compares = term.opcode == Opcode::Equal || term.opcode == Opcode::Less;
  if (right->kind == left->kind && right->value == left->value &&
      (compares || term.opcode == Opcode::Subtract))
    return apply(term.opcode, {Format::Kind::Signed}, left->operands[0], right->operands[0]);
  if ((term.opcode == Opcode::Add || term.opcode == Opcode::Subtract) && right->isConstant())
    return withOffset(left, apply(term.opcode, {}, left->operands[0], right));
  // Only `Add` is pointer arithmetic for certain: an unknown that is subtracted may be a pointer.
  if (term.opcode == Opcode::Add && !right->holdsAddress)
    return withOffset(left, apply(Opcode::Add, {}, left->operands[0], right));
  return nullptr;
}

Value Terms::operation(Term term) {
  auto [left, right, none] = term.operands;
  bool rightIsConstant = !right || right->isConstant();
  if (left->isConstant() && rightIsConstant) {
    std::optional<uint64_t> result =
        term.opcode == Opcode::Convert
            ? convertBits(left->value, term.format,
                          std::bit_cast<Format>(static_cast<uint16_t>(term.value)))
            : compute(term.opcode, term.format, left->value, right ? right->value : 0);
    return result ? constant(*result) : unknown();
  }
  if (Value result = pointerOperation(term))
    return result;

  // (c ? 128 : 256) / 32 is c ? 4 : 8, and &(c ? a : b)->x is c ? &a->x : &b->x.
  if (left->isSmallChoice() && rightIsConstant && (left->enumerated || left->holdsAddress)) {
    auto on = [&](Value alternative) { return rebuild(&term, {alternative, right}); };
    return choice(left->operands[0], on(left->operands[1]), on(left->operands[2]));
  }

  if (term.format.kind != Format::Kind::Float && right) {
    Opcode opcode = term.opcode;
    bool commutes = opcode == Opcode::Add || opcode == Opcode::Multiply || opcode == Opcode::Equal;
    if (commutes && left->isConstant())
      return rebuild(&term, {right, left});
    if (right->isConstant(0) && (opcode == Opcode::Add || opcode == Opcode::Subtract))
      return left;
    if (right->isConstant(1) && (opcode == Opcode::Multiply || opcode == Opcode::Divide))
      return left;
    if (right->isConstant(0) && opcode == Opcode::Multiply)
      return right;
    if (opcode == Opcode::Equal) {
      if (left == right)
        return constant(1);
      // !!c is c.
      if (right->isConstant(0) && left->isOperation(Opcode::Equal) &&
          left->operands[1]->isConstant(0) && isTruthValue(left->operands[0]))
        return left->operands[0];
      // Bits are zero-extended, so equality is the same in all integer formats.
      term.format = {};
    }
  }
  return intern(term);
}

Value Terms::choice(Value condition, Value ifTrue, Value ifFalse) {
  if (condition->isConstant())
    return condition->value != 0 ? ifTrue : ifFalse;
  if (ifTrue->is(Kind::Choice) && ifTrue->operands[0] == condition)
    ifTrue = ifTrue->operands[1];
  if (ifFalse->is(Kind::Choice) && ifFalse->operands[0] == condition)
    ifFalse = ifFalse->operands[2];
  if (ifTrue == ifFalse)
    return ifTrue;
  // `max(n, 1)` guards against an empty problem, which is no launch of its own to count and price.
  if (Value raised = raisedToOne(condition, ifTrue, ifFalse))
    return apply(Opcode::Maximum, condition->format, raised, constant(1));
  // Which allocation it is makes no difference to a launch.
  if (ifTrue->is(Kind::Allocation) && ifFalse->is(Kind::Allocation) &&
      ifTrue->operands[0] == ifFalse->operands[0])
    return reallocated(ifTrue);
  return intern({.kind = Kind::Choice, .operands = {condition, ifTrue, ifFalse}});
}

Value Terms::rebuild(Value term, const std::array<Value, 3> &operands) {
  if (term->is(Kind::Choice))
    return choice(operands[0], operands[1], operands[2]);
  if (term->isPointer())
    return withOffset(term, operands[0]);
  return operation({term->kind, term->opcode, term->format, term->value, operands});
}

} // namespace warplint::host
