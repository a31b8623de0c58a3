#include "analysis/machine/meanings.h"

#include "analysis/machine/vocabulary.h"

#include <llvm/ADT/StringMap.h>

using namespace llvm;

namespace warplint::machine {
namespace {

using Kind = Operand::Kind;

const Meaning *meaningOf(StringRef name) {
  static const StringMap<const Meaning *> meanings = [] {
    StringMap<const Meaning *> all;
    for (ArrayRef<Meaning> table :
         {arithmeticMeanings(), bitMeanings(), floatMeanings(), halfMeanings(), memoryMeanings(),
          copyMeanings(), warpMeanings()})
      for (const Meaning &meaning : table)
        all[meaning.name] = &meaning;
    return all;
  }();
  const Meaning *meaning = meanings.lookup(name);
  return meaning || !name.starts_with("U") ? meaning : meanings.lookup(name.drop_front());
}

/// How many registers from its first an instruction writes, at the most.
unsigned resultWords(const Instruction &instruction, bool isKnown) {
  StringRef name = instruction.name,
            shape = instruction.modifiers.empty() ? "" : instruction.modifiers[0];
  unsigned number = 0;
  // A warpgroup's 128 threads share a result of 64 rows.
  if (name.ends_with("GMMA") && !shape.split('x').second.consumeInteger(10, number))
    return instruction.modifiers.size() > 1 && instruction.modifiers[1] == "F16" ? number / 4
                                                                                 : number / 2;
  for (StringRef modifier : instruction.modifiers)
    if (name == "LDTM" && modifier.consume_front("x") && !modifier.getAsInteger(10, number))
      return number * (shape.contains("256") ? 4 : shape.contains("128") ? 2 : 1);
  if (name == "DMMA")
    return shape.starts_with("16") ? 8 : 4;
  if (name.ends_with("MMA"))
    return shape.starts_with("88") ||
                   (instruction.modifiers.size() > 1 && instruction.modifiers[1] == "F16")
               ? 2
               : 4;
  if (!isKnown)
    return 4;
  bool isWide = name.starts_with("D") || name.starts_with("CS2") || name.starts_with("T") ||
                instruction.has("WIDE") ||
                is_contained({"SYNCS", "LEPC", "ULEPC", "FADD2", "FFMA2", "FMUL2"}, name);
  return std::max(isWide ? 2U : 1U, accessBytes(instruction) / 4);
}

/// Results come first: predicates, at most one register or two for a texture, then predicates.
ArrayRef<Operand> resultsOf(const Instruction &instruction) {
  ArrayRef<Operand> operands = instruction.operands;
  StringRef name = instruction.name;
  size_t count = 0, registers = name.contains("SETP") || name.ends_with("FCHK") ? 0
                                : name.starts_with("T")                         ? 2
                                                                                : 1;
  for (; count < operands.size() && !(name.contains("SETP") && count == 2); ++count)
    if (operands[count].kind == Kind::Register ? registers-- == 0
                                               : operands[count].kind != Kind::Predicate)
      break;
  return operands.take_front(count);
}

/// Whatever may touch memory is listed, with as much as its name tells.
void addUnmodelledSite(Step &step) {
  using engine::Why;
  StringRef name = step.instruction.name;
  auto add = [&](Space space, Op op, engine::Reason reason) {
    step.addSite(step.builder.number(0, 64), space, op, 0).unmodelled = std::move(reason);
  };
  engine::Reason unknown{Why::Instruction, name.str()};
  Op guess = name.contains("ST") ? Op::Store : name.contains("RED") ? Op::Atomic : Op::Load;
  if (usesTexture(name))
    add(Space::Texture, guess, name[0] == 'T' ? engine::Reason{Why::TextureArray} : unknown);
  else if (std::optional<PlainAccess> access = plainAccessOf(name))
    add(access->space.value_or(Space::Global), access->op, unknown);
  else if (!step.instruction.has(Kind::Address) || makesNoRequest(name))
    return;
  else if (name.ends_with("MMA"))
    add(Space::Shared, Op::Load,
        name.starts_with("U") ? unknown : engine::Reason{Why::TensorOperands});
  else
    add(name.ends_with("S") || name == "UTCCP" ? Space::Shared : Space::Global, guess, unknown);
}

void liftUnknown(Thread &thread, const Instruction &instruction) {
  Step step(thread, instruction);
  StringRef name = instruction.name;
  bool hasAddress = instruction.has(Kind::Address) || plainAccessOf(name);
  bool isPure = !hasAddress && !instruction.has(Kind::Word) &&
                (isLaneWise(name) ||
                 (hasMeaning(name) &&
                  none_of(warpMeanings(), [&](const Meaning &each) { return each.name == name; })));
  ArrayRef<Operand> results = resultsOf(instruction);
  unsigned words = resultWords(instruction, hasMeaning(name) || isPure || givesData(name));

  SmallVector<Value *> inputs;
  for (const Operand &operand : drop_begin(instruction.operands, results.size()))
    if (isPure && (operand.kind == Kind::Register || operand.kind == Kind::Predicate)) {
      inputs.push_back(step.get(operand.variable));
      if (operand.kind == Kind::Register && operand.variable % 2 == 0 &&
          (words > 1 || name.starts_with("DSET")))
        inputs.push_back(step.get(operand.variable + 1));
    } else if (isPure && operand.kind == Kind::Constant) {
      Operand whole = operand;
      whole.suffix = "";
      inputs.push_back(step.bitsOf(whole));
    }
  Unknown kind = isPure                          ? Unknown::Function
                 : givesData(name) || hasAddress ? Unknown::OwnData
                                                 : Unknown::Anything;
  for (const Operand &result : results) {
    if (result.kind == Kind::Predicate) {
      step.set(result.variable, thread.builder.unknown(kind, 1, inputs, name));
      continue;
    }
    // A result of several registers starts at a multiple of their number, or of 4.
    unsigned count = result.variable % std::min(std::bit_floor(words), 4U) == 0 ? words
                     : result.variable % 2 == 0                                 ? 2
                                                                                : 1;
    for (unsigned n = 0;
         n < count && (result.variable + n) % variables::firstUniform != variables::zero; ++n)
      step.set(result.variable + n, thread.builder.unknown(kind, 32, inputs, name));
  }

  addUnmodelledSite(step);
  step.ignoreModifiers();
  step.ignoreOperands();
  step.commit();
}

} // namespace

bool hasMeaning(StringRef name) { return meaningOf(name) != nullptr; }

void liftInstruction(Thread &thread, const Instruction &instruction) {
  bool isOff = instruction.guard && instruction.guard->variable == variables::truth &&
               instruction.guard->isInverted;
  if (isOff || doesNothing(instruction.name))
    return;
  if (const Meaning *meaning = meaningOf(instruction.name)) {
    Step step(thread, instruction);
    meaning->lift(step);
    if (step.commit())
      return;
  }
  liftUnknown(thread, instruction);
}

Value *combine(Step &step, Value *a, Value *b) {
  std::optional<unsigned> operation = step.which({"AND", "OR", "XOR"});
  if (!operation)
    step.reject();
  if (b == step.builder.getInt1(operation == 0))
    return a;
  return operation == 0   ? step.builder.CreateAnd(a, b)
         : operation == 1 ? step.builder.CreateOr(a, b)
                          : step.builder.CreateXor(a, b);
}

void writeTest(Step &step, const Operand &first, const Operand &second, Value *result,
               Value *other) {
  step.write(first, combine(step, result, other));
  if (second.variable != variables::truth)
    step.write(second, combine(step, step.builder.CreateNot(result), other));
}

} // namespace warplint::machine
