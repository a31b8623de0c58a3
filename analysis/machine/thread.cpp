#include "analysis/machine/thread.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace warplint::machine {
namespace {

using Kind = Operand::Kind;

const Operand alwaysTrue{.kind = Kind::Predicate, .variable = variables::truth};

/// nvdisasm prints a float so that it reads back as it was, but for a NaN's payload.
APInt floatBits(StringRef text, unsigned bits) {
  double number = std::numeric_limits<double>::quiet_NaN();
  to_float(text, number);
  return (bits == 64 ? APFloat(number) : APFloat(static_cast<float>(number))).bitcastToAPInt();
}

} // namespace

Value *Thread::predicate(const Operand &operand) const {
  return operand.isInverted ? builder.CreateNot(state[operand.variable]) : state[operand.variable];
}

Step::Step(Thread &thread, const Instruction &instruction)
    : thread(thread), builder(thread.builder), instruction(instruction),
      guard(thread.predicate(instruction.guard.value_or(alwaysTrue))), rest(instruction.operands),
      firstSite(thread.sites.size()) {}

bool Step::has(StringRef modifier) {
  const StringRef *found = find(instruction.modifiers, modifier);
  size_t position = found - instruction.modifiers.begin();
  if (found != instruction.modifiers.end() && position < 32)
    understood |= 1U << position;
  return found != instruction.modifiers.end();
}

std::optional<unsigned> Step::which(std::initializer_list<StringRef> modifiers) {
  for (auto [position, modifier] : enumerate(modifiers))
    if (has(modifier))
      return position;
  return std::nullopt;
}

const Operand &Step::next() {
  if (!rest.empty())
    return rest.consume_front();
  reject();
  return alwaysTrue;
}

const Operand &Step::nextPredicate() { return nextIs(Kind::Predicate) ? next() : alwaysTrue; }

/// A guarded instruction leaves `guard ? new : old`. Another under the same guard sees only `new`,
/// which keeps carries and pairs together, and keeps what a register held before out of it.
Value *Step::get(Variable variable) const {
  using namespace PatternMatch;
  Value *value = thread.state[variable], *condition = guard;
  bool isOpposite = match(guard, m_Not(m_Value(condition)));
  while (isa<SelectInst>(value) && cast<SelectInst>(value)->getCondition() == condition)
    value = cast<SelectInst>(value)->getOperand(isOpposite ? 2 : 1);
  return value;
}

Value *Step::get(Variable first, unsigned bits) const {
  return bits == 32 ? get(first)
                    : builder.pair(get(first), get(first == variables::zero ? first : first + 1));
}

Value *Step::bitsOf(const Operand &operand, unsigned bits) {
  switch (operand.kind) {
  case Kind::Register:
    if (!operand.suffix.empty() && operand.suffix != "64")
      reject();
    return get(operand.variable, bits);
  case Kind::Integer:
    return builder.number(operand.value, bits);
  case Kind::Float:
    // FSEL also moves integers and halves of doubles, and the text of a NaN does not tell its bits.
    if (operand.text.ends_with("NAN") && instruction.name.ends_with("FSEL"))
      return builder.unknown(Unknown::Function, bits, {}, "the bits of a NaN");
    return builder.getInt(floatBits(operand.text, bits));
  case Kind::Constant: {
    if (!operand.suffix.empty())
      reject();
    Value *offset = builder.add(builder.add(get(operand.variable), get(operand.uniform)),
                                builder.number(operand.value));
    return operand.text.empty()
               ? thread.constants.read(*thread.node->routine, operand.bank, offset, bits / 8)
               : builder.unknown(Unknown::Data, bits, offset);
  }
  case Kind::Symbol: {
    Value *address =
        builder.add(thread.constants.addressOf(operand.text), builder.number(operand.value, 64));
    return bits == 64               ? address
           : operand.suffix == "hi" ? builder.high(address)
                                    : builder.low(address);
  }
  default:
    reject();
    return builder.number(0, bits);
  }
}

Value *Step::integer(const Operand &operand, unsigned bits) {
  Value *value = bitsOf(operand, bits);
  if (operand.isAbsolute)
    reject();
  return operand.isNegated    ? builder.CreateNeg(value)
         : operand.isInverted ? builder.CreateNot(value)
                              : value;
}

Value *Step::real(unsigned bits) {
  const Operand &operand = next();
  Value *value = bitsOf(operand, bits);
  if (operand.isAbsolute)
    value = builder.floatFunction({engine::FloatFunction::Abs}, bits, value);
  return operand.isNegated ? builder.floatFunction({engine::FloatFunction::Neg}, bits, value)
                           : value;
}

Value *Step::predicate() {
  const Operand &operand = next();
  if (operand.kind == Kind::Register && operand.suffix == "SIGN")
    return builder.CreateIsNeg(get(operand.variable));
  if (operand.kind != Kind::Predicate) {
    reject();
    return builder.getTrue();
  }
  return operand.isInverted ? builder.CreateNot(get(operand.variable)) : get(operand.variable);
}

void Step::set(Variable variable, Value *value) {
  if (variable == variables::zero || variable == variables::truth)
    return;
  if (value->getType()->isIntegerTy(64)) {
    set(variable, builder.low(value));
    set(variable + 1, builder.high(value));
  } else if (value->getType() == thread.state[variable]->getType()) {
    writes.emplace_back(variable, value);
  } else {
    reject();
  }
}

void Step::write(const Operand &result, Value *value) {
  if (result.kind != (value->getType()->isIntegerTy(1) ? Kind::Predicate : Kind::Register))
    reject();
  else
    set(result.variable, value);
}

engine::Site &Step::addSite(Value *address, Space space, Op op, unsigned bytes,
                            Value *copyOperand) {
  CallInst *anchor = builder.anchor(address, guard, get(variables::group), copyOperand);
  thread.sites.push_back(
      {{.at = anchor, .space = space, .op = op, .bytes = bytes}, thread.node, &instruction});
  return thread.sites.back().site;
}

bool Step::commit() {
  if (isRejected || !rest.empty() ||
      static_cast<size_t>(std::countr_one(understood)) < instruction.modifiers.size()) {
    for (; thread.sites.size() > firstSite; thread.sites.pop_back())
      thread.sites.back().site.at->eraseFromParent();
    return false;
  }
  for (auto [variable, value] : writes) {
    thread.state[variable] = builder.choose(guard, value, thread.state[variable]);
    if (thread.written)
      thread.written->push_back(variable);
  }
  return true;
}

} // namespace warplint::machine
