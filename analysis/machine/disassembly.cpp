#include "analysis/machine/disassembly.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace warplint::machine {
namespace {

using Kind = Operand::Kind;

constexpr StringLiteral lineComment = "//## File \"";
constexpr StringLiteral ptxFile = ".nv_debug_ptx_txt";

/// `//## File "a.cu", line 7`, which may go on with the next link of its chain.
std::optional<SourceLine> parseSourceLine(StringRef text) {
  if (!text.consume_front(lineComment))
    return std::nullopt;
  auto [file, rest] = text.split("\", line ");
  SourceLine source{file};
  return rest.consumeInteger(10, source.line) ? std::nullopt : std::optional(source);
}

std::optional<int64_t> parseInteger(StringRef text) {
  bool isNegative = text.consume_front("-");
  uint64_t value = 0;
  if (!text.consume_front("0x") || text.getAsInteger(16, value))
    return std::nullopt;
  return static_cast<int64_t>(isNegative ? -value : value);
}

/// "reuse" only says that a register stays in the operand cache.
StringRef withoutReuse(StringRef suffix) {
  suffix.consume_front("reuse.");
  suffix.consume_back(".reuse");
  return suffix == "reuse" ? "" : suffix;
}

/// `R2.64`, `UPT` or `B0`.
bool parseVariable(StringRef text, Operand &operand) {
  using namespace variables;
  if (!isWord(text))
    return false;
  auto [name, suffix] = text.split('.');
  bool isUniform = name.consume_front("U");
  auto read = [&](Kind kind, Variable first, unsigned count, StringRef constantName,
                  Variable constant) {
    unsigned number = 0;
    bool isConstant = name == constantName;
    if (!isConstant && (name.drop_front().getAsInteger(10, number) || number >= count))
      return false;
    operand.kind = kind;
    operand.variable = isConstant ? constant : first + number;
    operand.suffix = withoutReuse(suffix);
    return true;
  };
  if (name.starts_with("R"))
    return read(Kind::Register, isUniform ? firstUniform : firstRegister, zero, "RZ", zero);
  if (name.starts_with("P"))
    return read(Kind::Predicate, isUniform ? firstUniformPredicate : firstPredicate, 7, "PT",
                truth);
  return !isUniform && name.starts_with("B") && read(Kind::Barrier, firstBarrier, barriers, "", 0);
}

/// What stands between brackets: `R2.64+UR4+-0x10`. A symbol in it ends up in `text`.
bool parseSum(StringRef text, Operand &operand) {
  operand.text = "";
  for (StringRef part : split(text, '+')) {
    Operand term;
    if (std::optional<int64_t> offset = parseInteger(part.trim(" )"))) {
      operand.value = *offset;
    } else if (part.contains('`') || part.contains('@')) {
      operand.text = part.substr(part.rfind('(') + 1).trim(" )");
    } else if (!parseVariable(part, term) || term.kind != Kind::Register) {
      return false;
    } else if (term.variable >= variables::firstUniform) {
      operand.uniform = term.variable;
    } else if (term.variable != variables::zero) {
      operand.variable = term.variable;
      operand.suffix = term.suffix.empty() ? operand.suffix : term.suffix;
    }
  }
  return true;
}

/// `` `(.L_x_3) `` or `32@lo((table + 0x10))`.
void parseSymbol(StringRef text, Operand &operand) {
  operand.kind = Kind::Symbol;
  operand.suffix = text.starts_with("32@") ? text.substr(3, 2) : "";
  auto [name, offset] = text.split('(').second.trim("()").split(" + ");
  operand.text = name;
  operand.value = parseInteger(offset).value_or(0);
}

/// A register, a constant or an address, with the signs that `operand` has.
Operand parsePlace(StringRef text, Operand operand) {
  auto [brackets, suffix] = text.rsplit(']');
  if (!text.contains(']')) {
    parseVariable(text, operand);
    return operand;
  }
  if (!suffix.empty() && (!suffix.consume_front(".") || !isWord(suffix)))
    return operand;
  auto [before, inside] = brackets.rsplit('[');
  Operand place = operand;
  place.suffix = suffix;
  // Relocatable code names a constant by its symbol, and leaves the bank to the linker.
  place.kind = before == "c" || before.starts_with("c[") ? Kind::Constant : Kind::Address;
  if (place.kind == Kind::Constant)
    place.bank = parseInteger(before.substr(2).rtrim("] ")).value_or(UINT8_MAX);
  return !before.starts_with("cx[") && parseSum(inside, place) ? place : operand;
}

/// What cannot be read stays a `Word` that fails `isWord`.
Operand parseOperand(StringRef text) {
  Operand operand{.text = text};
  if (std::optional<int64_t> value = parseInteger(text))
    return {.kind = Kind::Integer, .value = *value};
  StringRef digits = text.ltrim("+-");
  if (double number = 0; to_float(digits, number) || digits == "QNAN" || digits == "SNAN")
    return {.kind = Kind::Float, .text = text};
  if (text.starts_with("`") || text.starts_with("32@")) {
    parseSymbol(text, operand);
    return operand;
  }
  operand.isNegated = text.consume_front("-");
  operand.isInverted = text.consume_front("~") || text.consume_front("!");
  // A suffix stands outside the bars, as in `|R0|.H0_H0`.
  StringRef suffix;
  operand.isAbsolute = text.consume_front("|");
  if (operand.isAbsolute)
    std::tie(text, suffix) = text.split('|');
  if (!isWord(suffix))
    return operand;
  operand = parsePlace(text, operand);
  if (suffix = withoutReuse(suffix.ltrim('.')); !suffix.empty())
    operand.suffix = suffix;
  return operand;
}

/// `/*0010*/ @P0 IADD3 R1, R1, -0x8, RZ ;`
bool parseInstruction(StringRef text, Instruction &instruction) {
  if (!text.consume_front("/*") || text.consumeInteger(16, instruction.offset) ||
      !text.consume_front("*/"))
    return false;
  auto [code, note] = text.split("(*\"");
  instruction.targets = note.split("BRANCH_TARGETS ").second.split('"').first;
  // CUDA 12.8 goes on with how sm_120 schedules it: `&req={1} &wr=0x3 ?trans1`.
  code = code.substr(0, code.find_first_of("&?")).trim(" \t;");
  if (code.consume_front("@")) {
    auto [guard, rest] = code.split(' ');
    instruction.guard = parseOperand(guard);
    code = rest.ltrim();
  }
  auto [words, operands] = code.split(' ');
  auto [name, modifiers] = words.split('.');
  instruction.name = name;
  modifiers.split(instruction.modifiers, '.', -1, /*KeepEmpty=*/false);
  for (StringRef operand : split(operands, ',')) {
    operand = operand.trim();
    // Jumps have no comma between a register and an offset.
    if (name.starts_with("BRX") || name.starts_with("JMX") || name == "RET" || name == "CALL")
      if (auto [first, second] = operand.split(' '); !second.empty() && !first.starts_with("`")) {
        instruction.operands.push_back(parseOperand(first));
        operand = second;
      }
    // Relocatable code writes the distance to the start of the section as a difference of labels.
    if (operand.starts_with("`(((.text.") && operand.ends_with(" - .) - 0x10))"))
      instruction.operands.push_back(
          {.kind = Kind::Integer, .value = -int64_t{instruction.offset + instructionBytes}});
    else if (!operand.empty())
      instruction.operands.push_back(parseOperand(operand));
  }
  return !name.empty() && isUpper(name[0]) &&
         (!instruction.guard || instruction.guard->kind == Kind::Predicate);
}

} // namespace

StringMap<StringRef> splitSections(StringRef disassembly) {
  StringMap<StringRef> sections;
  constexpr StringLiteral start = "\t.section\t";
  for (StringRef section : drop_begin(split(disassembly, start)))
    if (section.consume_front(".text."))
      sections[section.split(',').first] = section.split('\n').second;
  return sections;
}

Expected<Listing> parseListing(StringRef section) {
  Listing listing;
  Instruction context;
  bool isInChain = false;
  for (StringRef line : split(section, '\n')) {
    line = line.trim();
    if (std::optional<SourceLine> source = parseSourceLine(line)) {
      if (source->file.starts_with(ptxFile)) {
        context.ptxLine = source->line;
        continue;
      }
      if (!std::exchange(isInChain, true))
        listing.chains.emplace_back();
      listing.chains.back().push_back(*source);
      context.chain = listing.chains.size() - 1;
    } else if (line.consume_back(":")) {
      listing.labels[line] = listing.instructions.size();
      if (!line.starts_with("."))
        context.function = line;
    } else if (!line.empty() && !line.starts_with(".") && !line.starts_with("//")) {
      isInChain = false;
      Instruction &instruction = listing.instructions.emplace_back(context);
      if (!parseInstruction(line, instruction) ||
          instruction.offset != (listing.instructions.size() - 1) * instructionBytes)
        return createStringError("unexpected line in the disassembly: '" + line.take_front(100) +
                                 "'");
    }
  }
  if (listing.instructions.empty())
    return createStringError("the disassembly has no instructions for it");
  return listing;
}

void forEachSourceLine(StringRef section, function_ref<void(const SourceLine &)> visit) {
  for (size_t at = section.find(lineComment); at != StringRef::npos;
       at = section.find(lineComment, at + 1))
    if (std::optional<SourceLine> source =
            parseSourceLine(section.slice(at, section.find('\n', at)));
        source && !source->file.starts_with(ptxFile))
      visit(*source);
}

} // namespace warplint::machine
