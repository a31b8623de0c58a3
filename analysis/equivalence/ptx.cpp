// Inline PTX: its operands, and the instructions that move values.

#include "analysis/equivalence/ptx.h"

#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace warplint::equivalence {
namespace {

PtxType typeNamed(Builder &builder, StringRef word) {
  unsigned count = word.consume_back("x2") ? 2 : 1, bits = 0;
  if (word == "pred")
    return {builder.getInt1Ty()};
  if (word == "bf16" || word == "tf32")
    return {word == "bf16" ? builder.getBFloatTy() : builder.getFloatTy(), count};
  if (word == "e4m3" || word == "e5m2")
    return {builder.getInt8Ty(), count, true, word == "e4m3" ? Format::E4M3 : Format::E5M2};
  if (word.empty() || word.drop_front().getAsInteger(10, bits) ||
      !is_contained({8U, 16U, 32U, 64U}, bits))
    return {};
  if (word[0] == 'f' && bits > 8)
    return {bits == 16   ? builder.getHalfTy()
            : bits == 32 ? builder.getFloatTy()
                         : builder.getDoubleTy(),
            count, true};
  return StringRef("bsu").contains(word[0])
             ? PtxType{builder.getIntNTy(bits), count, word[0] == 's'}
             : PtxType{};
}

SmallVector<StringRef, 4> membersOf(StringRef operand) {
  return SmallVector<StringRef, 4>(split(operand.trim("{}"), operand.contains('|') ? '|' : ','));
}

} // namespace

PtxInstruction::PtxInstruction(Builder &builder, const engine::PtxStatement &statement,
                               StringMap<Ir> &registers)
    : builder(builder), statement(statement), registers(registers), name(statement.words[0]) {
  for (StringRef word : drop_begin(statement.words))
    if (PtxType type = typeNamed(builder, word); type.element)
      types.push_back(type);
}

StringRef PtxInstruction::operand(unsigned index) {
  isUnderstood &= index < statement.operands.size();
  return index < statement.operands.size() ? StringRef(statement.operands[index]) : "0";
}

StringRef PtxInstruction::anyOf(std::initializer_list<StringRef> choices) const {
  const auto *found = find_if(choices, [&](StringRef choice) { return has(choice); });
  return found == choices.end() ? "" : *found;
}

Ir PtxInstruction::variable(StringRef name) {
  Ir &slot = registers[name];
  if (!slot)
    slot = builder.temporary(builder.getInt64Ty());
  return slot;
}

Ir PtxInstruction::read(StringRef text, Type *type) {
  if (text.consume_front("!"))
    return builder.CreateNot(read(text, type));
  if (registers.contains(text))
    return builder.reinterpret(builder.CreateLoad(builder.getInt64Ty(), variable(text)), type);
  if (Ir special = builder.special(text.ltrim('%')))
    return builder.reinterpret(special, type);
  uint64_t bits = 0;
  double number = 0;
  if (bool isFloat = text.consume_front_insensitive("0f");
      isFloat || text.consume_front_insensitive("0d")) {
    isUnderstood &= !text.getAsInteger(16, bits);
    if (type->isFloatingPointTy())
      return ConstantFP::get(type, toDouble(bits, isFloat ? Format::Float : Format::Double));
  } else if (type->isFloatingPointTy() && !text.starts_with_insensitive("0x") &&
             !text.getAsDouble(number)) {
    return ConstantFP::get(type, number);
  } else {
    bool isNegative = text.consume_front("-");
    isUnderstood &= !text.rtrim("uU").getAsInteger(0, bits);
    bits = isNegative ? -bits : bits;
  }
  return builder.reinterpret(builder.getInt64(bits), type);
}

Ir PtxInstruction::address(unsigned index) {
  auto [base, offset] = operand(index).trim("[]").split('+');
  Ir pointer = read(base, builder.getPtrTy());
  return offset.empty() ? pointer
                        : builder.CreatePtrAdd(pointer, read(offset, builder.getInt32Ty()));
}

bool PtxInstruction::write(ArrayRef<Ir> values) {
  SmallVector<StringRef, 4> targets = membersOf(operand(0));
  for (auto [target, value] : zip(targets, values))
    builder.CreateStore(builder.reinterpret(value, builder.getInt64Ty()), variable(target));
  return targets.size() <= values.size();
}

bool PtxInstruction::lowerMove() {
  Type *type = types[0].element;
  SmallVector<StringRef, 4> targets = membersOf(operand(0)), sources = membersOf(operand(1));
  size_t count = targets.size() * sources.size();
  if (count == 1)
    return write(read(sources[0], type));
  if (count != 2 && count != 4)
    return false;
  Type *partType = builder.getIntNTy(type->getPrimitiveSizeInBits() / count);
  IrList parts;
  for (unsigned index = 0; index < count; ++index)
    parts.push_back(sources.size() > 1 ? read(sources[index], partType)
                                       : builder.part(read(1, type), partType, index));
  return sources.size() > 1 ? write(builder.pack(parts)) : write(parts);
}

bool PtxInstruction::lowerMemory() {
  PtxType type = types.back();
  bool gives = name != "st" && name != "red";
  std::optional<AtomicOp> op = atomicNamed(
      anyOf({"exch", "cas", "add", "and", "or", "xor", "max", "min", "inc", "dec"}), type.isSigned);
  bool isAtomic = name == "atom" || name == "red",
       isOrdered = !anyOf({"relaxed", "acquire", "release"}).empty();
  if (has("async") || has("param") || isAtomic != op.has_value() ||
      !isPowerOf2_32(statement.bytes()))
    return false;
  if (!anyOf({"release", "acq_rel"}).empty())
    builder.effect(Op::Fence);
  Ir base = address(gives);
  unsigned bytes = type.element->getPrimitiveSizeInBits() / 8;
  SmallVector<StringRef, 4> members = membersOf(operand(name.starts_with("ld") ? 0 : 1 + gives));
  IrList results;
  for (auto [index, member] : enumerate(members)) {
    IrList parts;
    for (unsigned part = 0; part < type.count; ++part) {
      unsigned offset = (index * type.count + part) * bytes;
      Ir pointer = builder.CreatePtrAdd(base, builder.getInt64(offset));
      Align alignment = commonAlignment(Align(statement.bytes()), offset);
      auto source = [&](StringRef text) {
        return builder.part(read(text, builder.getInt64Ty()), type.element, part);
      };
      if (isAtomic) {
        IrList operands{pointer, source(member)};
        if (op == AtomicOp::Swap)
          operands.push_back(source(operand(3)));
        parts.push_back(
            builder.call({Op::Atomic, static_cast<uint8_t>(*op)}, type.element, operands));
      } else if (gives) {
        LoadInst *load =
            builder.CreateAlignedLoad(type.element, pointer, alignment, has("volatile"));
        if (isOrdered)
          load->setAtomic(AtomicOrdering::Monotonic);
        parts.push_back(load);
      } else if (StoreInst *store = builder.CreateAlignedStore(source(member), pointer, alignment,
                                                               has("volatile"));
                 isOrdered) {
        store->setAtomic(AtomicOrdering::Monotonic);
      }
    }
    if (gives)
      results.push_back(type.isSigned && type.element->isIntegerTy()
                            ? builder.CreateSExt(parts[0], builder.getInt64Ty())
                            : builder.pack(parts));
  }
  return !gives || write(results);
}

bool PtxInstruction::lowerAsyncCopy() {
  if (has("commit_group") || has("wait_all"))
    builder.effect(Op::CommitGroup);
  if (has("wait_group") || has("wait_all"))
    builder.effect(Op::WaitGroups, has("wait_all") ? builder.getInt32(0) : word(0));
  if (anyOf({"ca", "cg"}).empty())
    return statement.words.size() == 3;
  // The size is a literal or an operand with the constraint "n".
  Ir size = word(2);
  if (Ir slot = registers.lookup(operand(2)))
    for (User *user : slot->users())
      if (auto *store = dyn_cast<StoreInst>(user))
        size = store->getValueOperand();
  auto *bytes = dyn_cast<ConstantInt>(size);
  bool hasFourth =
      statement.operands.size() > 3U + is_contained(statement.qualifiers, "cache_hint");
  if (!bytes || !is_contained({4U, 8U, 16U}, bytes->getZExtValue()) ||
      (hasFourth && !isDigit(operand(3).back())))
    return false;
  builder.copyLater(address(0), address(1), bytes->getZExtValue(), hasFourth ? word(3) : nullptr);
  return true;
}

bool PtxInstruction::lowerBarrier() {
  if (has("warp"))
    return builder.effect(Op::SyncWarp, word(0));
  bool reduces = has("red"), hasCount = statement.operands.size() > (reduces ? 3 : 1);
  if (has("cluster") || (!reduces && !has("sync")))
    return false;
  Ir result = builder.barrier(word(reduces), hasCount ? word(1 + reduces) : nullptr,
                              name == "bar" && !hasCount, anyOf({"popc", "and", "or"}),
                              reduces ? read(2 + hasCount, builder.getInt1Ty()) : nullptr);
  return !reduces || write(result);
}

bool PtxInstruction::lowerCollective() {
  Type *type = types[0].element;
  Ir mask = has("sync") ? word(statement.operands.size() - 1)
                        : builder.call({Op::ActiveMask}, builder.getInt32Ty(), {});
  if (name == "activemask")
    return write(mask);
  if (name == "vote")
    return write(
        builder.vote(anyOf({"ballot", "any", "all", "uni"}), mask, read(1, builder.getInt1Ty())));
  if (name == "redux") {
    std::optional<AtomicOp> op =
        atomicNamed(anyOf({"add", "and", "or", "xor", "max", "min"}), types[0].isSigned);
    return op && type->isIntegerTy() &&
           write(builder.call({Op::Reduce, static_cast<uint8_t>(*op)}, type, {mask, word(1)}));
  }
  if (has("any"))
    return write(builder.call({Op::Match}, builder.getInt32Ty(), {mask, read(1, type)}));
  auto [value, truth] = name == "match" ? builder.matchAll(mask, read(1, type))
                                        : builder.shuffle(anyOf({"up", "down", "bfly", "idx"}),
                                                          mask, word(1), word(2), word(3));
  return write({value, truth});
}

bool PtxInstruction::lowerTensor() {
  IrList operands;
  bool isStore = name == "stmatrix";
  for (unsigned index = !isStore; index < statement.operands.size(); ++index)
    if (operand(index).starts_with("["))
      operands.push_back(address(index));
    else
      for (StringRef member : membersOf(operand(index)))
        operands.push_back(read(member, builder.getIntNTy(has("f64") ? 64 : 32)));
  SmallVector<StringRef> words(statement.words.begin(), statement.words.end());
  if (operands.empty() || (isStore && operands.size() != (has("x4") ? 5U : has("x2") ? 3U : 2U)))
    return false;
  std::optional<IrList> results = lowerMatrix(builder, words, operands);
  return results && (isStore || write(*results));
}

bool PtxInstruction::lower() {
  auto isOneOf = [&](std::initializer_list<StringRef> names) { return is_contained(names, name); };
  bool isLowered = true;
  if (isOneOf({"membar", "fence"}))
    builder.effect(Op::Fence);
  else if (isOneOf({"trap", "exit"}))
    builder.call({name == "trap" ? Op::Trap : Op::Exit}, builder.getVoidTy(), {}, "a trap");
  else if (isOneOf({"bar", "barrier"}))
    isLowered = lowerBarrier();
  else if (name == "cp")
    isLowered = lowerAsyncCopy();
  else if (isOneOf({"mma", "ldmatrix", "stmatrix"}))
    isLowered = lowerTensor();
  else if (isOneOf({"prefetch", "prefetchu", "nanosleep", "griddepcontrol"}))
    return true;
  else if (types.empty())
    return false;
  else if (isOneOf({"mov", "cvta"}))
    isLowered = lowerMove();
  else if (isOneOf({"ld", "ldu", "st", "atom", "red"}))
    isLowered = lowerMemory();
  else if (isOneOf({"shfl", "vote", "match", "redux", "activemask"}))
    isLowered = lowerCollective();
  else
    isLowered = name == "cvt"              ? lowerConversion()
                : isOneOf({"set", "setp"}) ? lowerComparison()
                                           : lowerArithmetic();
  return isLowered && isUnderstood;
}

IrList lowerPtx(Builder &builder, CallInst &call) {
  const auto *assembly = cast<InlineAsm>(call.getCalledOperand());
  Type *type = call.getType(), *whole = builder.getInt64Ty();
  unsigned outputs = type->isStructTy() ? type->getStructNumElements() : !type->isVoidTy();
  StringMap<Ir> registers;
  IrList slots;
  auto refuse = [&](const Twine &what) {
    builder.call({Op::Unsupported}, builder.getVoidTy(), {}, what.str());
  };
  while (slots.size() < outputs + call.arg_size()) {
    std::string name = "$" + std::to_string(slots.size());
    slots.push_back(registers[name] = builder.temporary(whole));
  }
  unsigned input = 0;
  for (const InlineAsm::ConstraintInfo &constraint : assembly->ParseConstraints()) {
    unsigned tied = 0;
    if (constraint.isIndirect)
      refuse("an 'asm' with an operand in memory");
    if (constraint.Type != InlineAsm::isInput)
      continue;
    Ir value = builder.reinterpret(call.getArgOperand(input), whole);
    builder.CreateStore(value, slots[outputs + input++]);
    if (!StringRef(constraint.Codes[0]).getAsInteger(10, tied) && tied < outputs)
      builder.CreateStore(value, slots[tied]);
  }
  for (const engine::PtxStatement &statement : engine::parsePtx(assembly->getAsmString())) {
    PtxInstruction instruction(builder, statement, registers);
    auto emit = [&] {
      if (!instruction.lower())
        refuse("the PTX instruction '" + join(statement.words, ".") + "'");
    };
    if (statement.guard.empty())
      emit();
    else if (!registers.contains(statement.guard))
      refuse("the predicate '" + statement.guard + "' of another 'asm'");
    else
      builder.when(instruction.read((statement.isGuardNegated ? "!" : "") + statement.guard,
                                    builder.getInt1Ty()),
                   emit);
  }
  IrList results;
  for (Ir slot : ArrayRef(slots).take_front(outputs))
    results.push_back(builder.CreateLoad(whole, slot));
  return results;
}

} // namespace warplint::equivalence
