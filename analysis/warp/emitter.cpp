// Integers, addresses and memory. The rest is in emit_calls.cpp and emit_floats.cpp.

#include "analysis/warp/emitter.h"

#include "analysis/hardware/blocks.h"
#include "analysis/kernel/addresses.h"
#include "analysis/kernel/objects.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// Every variable in global memory starts at a multiple of 256 bytes.
constexpr unsigned variableBits = 8;

std::optional<Opcode> opcodeOf(const Instruction &instruction) {
  static const std::map<unsigned, Opcode> opcodes{
      {Instruction::Add, Opcode::Add},   {Instruction::Sub, Opcode::Sub},
      {Instruction::Mul, Opcode::Mul},   {Instruction::Shl, Opcode::Shl},
      {Instruction::UDiv, Opcode::UDiv}, {Instruction::SDiv, Opcode::SDiv},
      {Instruction::URem, Opcode::URem}, {Instruction::SRem, Opcode::SRem},
      {Instruction::LShr, Opcode::LShr}, {Instruction::AShr, Opcode::AShr},
      {Instruction::And, Opcode::And},   {Instruction::Or, Opcode::Or},
      {Instruction::Xor, Opcode::Xor}};
  return lookUp(opcodes, instruction.getOpcode());
}

uint32_t kindOf(const Type *type) {
  return static_cast<uint32_t>(type->isPointerTy()         ? ValueKind::Pointer
                               : type->isFloatingPointTy() ? ValueKind::Float
                                                           : ValueKind::Integer);
}

bool isTable(const Value *object) {
  const auto *table = dyn_cast<GlobalVariable>(object);
  return table && table->isConstant() && table->hasDefinitiveInitializer();
}

/// What an atomic adds to a counter in global memory, if that is a constant.
const ConstantInt *stepOfCounter(const Instruction &instruction) {
  const auto *atomic = dyn_cast<AtomicRMWInst>(&instruction);
  return atomic && atomic->getOperation() == AtomicRMWInst::Add &&
                 Emitter::bitsOf(atomic->getType()) != 0 &&
                 pointeeOf(atomic->getPointerOperand()).space == Space::Global
             ? dyn_cast<ConstantInt>(atomic->getValOperand())
             : nullptr;
}

} // namespace

Emitter::Emitter(Code &code, const Kernel &kernel)
    : code(code), kernel(kernel), layout(kernel.function->getDataLayout()) {
  constant(0);
}

unsigned Emitter::bitsOf(const Type *type) {
  if (type->isPointerTy())
    return 64;
  bool fits = (type->isIntegerTy() && type->getIntegerBitWidth() <= 64) || type->isFloatTy() ||
              type->isDoubleTy();
  return fits ? type->getScalarSizeInBits() : 0;
}

SmallVector<const Value *, 3> Emitter::inputsOf(const Instruction &instruction) {
  if (stepOfCounter(instruction))
    return {instruction.getOperand(0)};
  if (isa<AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return {};
  if (const auto *call = dyn_cast<CallBase>(&instruction))
    return SmallVector<const Value *, 3>(call->args());
  return SmallVector<const Value *, 3>(instruction.operands());
}

Register Emitter::newRegister(const Lanes &value) {
  code.registers.push_back(value);
  return code.registers.size() - 1;
}

Register Emitter::constant(int64_t value) {
  auto [entry, isNew] = constants.try_emplace(value);
  if (isNew)
    entry->second = newRegister(constantLanes(value));
  return entry->second;
}

Register Emitter::add(Opcode opcode, unsigned bits, Register a, Register b, Register c,
                      uint32_t detail, unsigned operandBits) {
  operations->push_back({opcode, static_cast<uint8_t>(bits),
                         static_cast<uint8_t>(operandBits != 0 ? operandBits : bits), false, detail,
                         newRegister(), a, b, c, origin});
  return operations->back().result;
}

Register Emitter::compare(CmpInst::Predicate predicate, unsigned bits, Register a, Register b) {
  return add(Opcode::Compare, 1, a, b, 0, predicate, bits);
}

Register Emitter::resized(Register value, unsigned from, unsigned to, bool isSigned) {
  if (from == to)
    return value;
  return add(to < from  ? Opcode::Trunc
             : isSigned ? Opcode::SExt
                        : Opcode::ZExt,
             to, value, 0, 0, 0, from);
}

Register Emitter::unknown(Opcode opcode, const Value &value, Register a, Register b) {
  unsigned bits = bitsOf(value.getType());
  return add(opcode, bits != 0 ? bits : 64, a, b, 0, kindOf(value.getType()));
}

Register Emitter::registerOf(const Value *value) {
  if (auto found = registers.find(value); found != registers.end())
    return found->second;
  SaveAndRestore atStart(operations, &prologue);
  SaveAndRestore own(origin, value);
  Register result = 0;
  if (const auto *argument = dyn_cast<llvm::Argument>(value)) {
    result = constant(addresses::ofArgument(argument->getArgNo()));
    if (!argument->hasByValAttr())
      result = unknown(bitsOf(value->getType()) != 0 ? Opcode::ReadArgument : Opcode::Load, *value,
                       result);
  } else if (const auto *fixed = dyn_cast<Constant>(value)) {
    result = ofConstant(*fixed);
  }
  return registers[value] = result;
}

Register Emitter::ofConstant(const Constant &value) {
  unsigned bits = bitsOf(value.getType());
  if (bits == 0 || value.isNullValue() || isa<UndefValue>(value))
    return 0;
  if (const auto *integer = dyn_cast<ConstantInt>(&value))
    return constant(integer->getSExtValue());
  if (const auto *real = dyn_cast<ConstantFP>(&value))
    return constant(real->getValue().bitcastToAPInt().getSExtValue());
  if (isa<GlobalValue>(value)) {
    Space space = pointeeOf(&value).space;
    // All dynamic shared arrays are one.
    bool isDynamic = space == Space::Shared && cast<GlobalValue>(value).isDeclaration();
    Lanes start = constantLanes(addresses::ofObject(space, isDynamic ? 0 : ++objects));
    if (space == Space::Global)
      start.doubt.baseBits = variableBits;
    return newRegister(start);
  }
  const auto *expression = dyn_cast<ConstantExpr>(&value);
  if (!expression)
    return unknown(Opcode::Unmodelled, value);
  Instruction *instruction = expression->getAsInstruction();
  Register result = ofInstruction(*instruction);
  instruction->deleteValue();
  return result;
}

Register Emitter::ofAddress(const GEPOperator &address) {
  unsigned bits = layout.getIndexTypeSizeInBits(address.getType());
  SmallMapVector<Value *, APInt, 4> indices;
  APInt offset(bits, 0);
  address.collectOffset(layout, bits, indices, offset);
  Register sum = registerOf(address.getPointerOperand());
  for (auto &[index, scale] : indices) {
    Register term = resized(registerOf(index), bitsOf(index->getType()), 64, true);
    if (!scale.isOne())
      term = add(Opcode::Mul, 64, term, constant(scale.getSExtValue()));
    sum = add(Opcode::Add, 64, sum, term);
  }
  return offset.isZero() ? sum : add(Opcode::Add, 64, sum, constant(offset.getSExtValue()));
}

Register Emitter::ofLoad(const Instruction &load) {
  const Value *pointer = load.getOperand(0);
  Register address = registerOf(pointer);
  Pointee pointee = pointeeOf(pointer);
  unsigned bits = bitsOf(load.getType());
  if (bits != 0 && pointee.isArgument && !pointee.isAmbiguous)
    return unknown(Opcode::ReadArgument, load, address);
  if (bits != 0 && isTable(getUnderlyingObject(pointer, /*MaxLookup=*/0)))
    return add(Opcode::ReadTable, bits, address, 0, 0, static_cast<uint32_t>(pointee.space));
  // One offset in a private array is another place for each lane.
  if (pointee.space == Space::Local)
    return newRegister(opaqueLanes(source::data));
  return unknown(Opcode::Load, load, address);
}

/// Where all lanes name one counter, the compiler lets one add for all, and hands the others
/// consecutive values. Different counters leave each lane's value unknown.
Register Emitter::ofCounter(const Instruction &atomic, int64_t step) {
  unsigned bits = bitsOf(atomic.getType());
  Register before = add(Opcode::And, 32, add(Opcode::Ballot, 32, 0, constant(-1)),
                        ofSpecialRegister({SpecialRegister::Kind::MaskLt}));
  Register rank = add(Opcode::Bits, 32, before, 0, 0, static_cast<uint32_t>(BitFunction::PopCount));
  return add(Opcode::Add, bits, unknown(Opcode::Load, atomic, registerOf(atomic.getOperand(0))),
             add(Opcode::Mul, bits, resized(rank, 32, bits, false), constant(step)));
}

Register Emitter::ofInstruction(const Instruction &instruction) {
  if (isa<AllocaInst>(instruction))
    return constant(addresses::ofObject(Space::Local, ++objects));
  if (const ConstantInt *step = stepOfCounter(instruction))
    return ofCounter(instruction, step->getSExtValue());
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return newRegister(opaqueLanes(source::data));
  if (isa<LoadInst>(instruction))
    return ofLoad(instruction);

  SmallVector<const Value *, 3> inputs = inputsOf(instruction);
  auto input = [&](unsigned n) { return registerOf(inputs[n]); };
  unsigned bits = bitsOf(instruction.getType());
  if (bits != 0 &&
      all_of(inputs, [](const Value *value) { return bitsOf(value->getType()) != 0; })) {
    unsigned from = inputs.empty() ? 0 : bitsOf(inputs[0]->getType());
    if (std::optional<Opcode> opcode = opcodeOf(instruction))
      return add(*opcode, bits, input(0), input(1));
    if (const auto *address = dyn_cast<GEPOperator>(&instruction))
      return ofAddress(*address);
    if (const auto *test = dyn_cast<ICmpInst>(&instruction))
      return compare(test->getPredicate(), from, input(0), input(1));
    if (isa<SelectInst>(instruction))
      return add(Opcode::Select, bits, input(0), input(1), input(2));
    if (std::optional<Register> result = ofFloat(instruction))
      return *result;
    if (isa<CastInst, FreezeInst>(instruction))
      return resized(input(0), from, bits, isa<SExtInst>(instruction));
    if (const auto *call = dyn_cast<CallBase>(&instruction))
      if (std::optional<Register> result = ofCall(*call))
        return *result;
  }

  // All that is known of any other function is that equal inputs give equal results. That does
  // not hold for one that can see which lane it runs in.
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (auto named = kernel.unmodelledCalls.find(&instruction); named != kernel.unmodelledCalls.end())
    code.unmodelled.insert(named->second);
  bool isLoad = kernel.loadCalls.contains(&instruction);
  if (call && !isLoad && (!call->doesNotAccessMemory() || inputs.empty() || call->isConvergent()))
    return newRegister(opaqueLanes(
        call->mayReadFromMemory() && !inputs.empty() ? source::data : source::unmodelled));
  Register result = 0;
  // A constant tells nothing of how lanes differ.
  for (unsigned n = 0; n < inputs.size(); ++n)
    if (n + 1 == inputs.size() || !isa<ConstantData>(inputs[n]))
      result = unknown(isLoad ? Opcode::Load : Opcode::Unmodelled, instruction, result, input(n));
  return result;
}

void Emitter::emit(const Instruction &instruction, bool isExitTest) {
  origin = &instruction;
  size_t before = operations->size();
  Register result = ofInstruction(instruction);
  registers[&instruction] = result;
  for (Operation &operation : drop_begin(*operations, before))
    operation.isExitTest = isExitTest;
}

void Emitter::emitAccess(unsigned number, const Site &site) {
  Register where = registerOf(site.address),
           when = site.predicate ? registerOf(site.predicate) : constant(-1);
  Register groups = site.group ? registerOf(site.group) : 0;
  if (site.length)
    code.copyOperands[number] = registerOf(site.length);
  else if (site.destination)
    code.copyOperands[number] =
        add(Opcode::LShr, bitsOf(site.destination->getType()), registerOf(site.destination),
            constant(std::countr_zero(sectorBytes)));
  operations->push_back(
      {.opcode = Opcode::Access, .detail = number, .a = where, .b = when, .c = groups});
}

} // namespace warplint::engine
