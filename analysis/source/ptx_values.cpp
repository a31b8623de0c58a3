#include "analysis/source/ptx_values.h"

#include "analysis/kernel/objects.h"
#include "analysis/report/names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace warplint::engine {
namespace {

std::string operandName(unsigned number) { return "$" + std::to_string(number); }

CmpInst::Predicate comparisonOf(const PtxStatement &statement, bool isSigned) {
  auto predicate = StringSwitch<CmpInst::Predicate>(statement.words[1])
                       .Case("eq", CmpInst::ICMP_EQ)
                       .Case("ne", CmpInst::ICMP_NE)
                       .Case("lt", CmpInst::ICMP_ULT)
                       .Case("lo", CmpInst::ICMP_ULT)
                       .Case("le", CmpInst::ICMP_ULE)
                       .Case("ls", CmpInst::ICMP_ULE)
                       .Case("gt", CmpInst::ICMP_UGT)
                       .Case("hi", CmpInst::ICMP_UGT)
                       .Default(CmpInst::ICMP_UGE);
  return isSigned ? ICmpInst::getSignedPredicate(predicate) : predicate;
}

std::optional<Instruction::BinaryOps> binaryOf(StringRef name, bool isSigned) {
  return StringSwitch<std::optional<Instruction::BinaryOps>>(name)
      .Case("add", Instruction::Add)
      .Case("sub", Instruction::Sub)
      .Case("and", Instruction::And)
      .Case("or", Instruction::Or)
      .Case("xor", Instruction::Xor)
      .Case("shl", Instruction::Shl)
      .Case("shr", isSigned ? Instruction::AShr : Instruction::LShr)
      .Case("div", isSigned ? Instruction::SDiv : Instruction::UDiv)
      .Case("rem", isSigned ? Instruction::SRem : Instruction::URem)
      .Default(std::nullopt);
}

} // namespace

PtxValues::PtxValues(CallInst &call) : call(call), builder(&call), running(builder.getTrue()) {
  unsigned number = 0, argument = 0;
  for (const auto &constraint : cast<InlineAsm>(call.getCalledOperand())->ParseConstraints()) {
    if (constraint.Type == InlineAsm::isClobber)
      continue;
    outputs += constraint.Type == InlineAsm::isOutput && !constraint.isIndirect;
    if (constraint.hasArg() && argument < call.arg_size()) {
      // The input half of "+r" names the output that it shares its register with.
      bool isTied = !constraint.Codes.empty() && isDigit(constraint.Codes[0][0]);
      registers[isTied ? "$" + constraint.Codes[0] : operandName(number)] =
          call.getArgOperand(argument++);
    }
    ++number;
  }
}

Value *PtxValues::specialRegister(StringRef name) {
  std::string intrinsic = "llvm.nvvm.read.ptx.sreg." + name.str();
  if (StringRef(name).starts_with("lanemask_"))
    intrinsic[intrinsic.rfind('_')] = '.';
  Intrinsic::ID id = Intrinsic::lookupIntrinsicID(intrinsic);
  if (id == Intrinsic::not_intrinsic || Intrinsic::isOverloaded(id))
    return nullptr;
  return builder.CreateIntrinsic(id, {});
}

Value *PtxValues::read(StringRef operand, unsigned bits, bool isSigned) {
  Type *type = builder.getIntNTy(bits);
  if (int64_t number = 0; !operand.rtrim('U').getAsInteger(0, number))
    return ConstantInt::get(type, APInt(64, number).sextOrTrunc(bits));
  if (operand == "WARP_SZ")
    return ConstantInt::get(type, APInt(64, 32).zextOrTrunc(bits));
  Value *value = registers.lookup(operand);
  if (!value && operand.consume_front("%"))
    value = specialRegister(operand);
  if (!value || !value->getType()->isIntOrPtrTy())
    return nullptr;
  return value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, type)
                                         : builder.CreateIntCast(value, type, isSigned);
}

Value *PtxValues::guardOf(const PtxStatement &statement) {
  if (statement.guard.empty())
    return running;
  Value *guard = read(statement.guard, 1);
  return guard ? builder.CreateAnd(statement.isGuardNegated ? builder.CreateNot(guard) : guard,
                                   running)
               : nullptr;
}

bool PtxValues::isPredicate(StringRef operand) const {
  Value *value = registers.lookup(operand);
  return value && value->getType()->isIntegerTy(1);
}

Value *PtxValues::compute(const PtxStatement &statement) {
  StringRef name = statement.words[0], type = statement.words.back();
  if (name == "isspacep" && statement.operands.size() == 2)
    if (Value *address = read(statement.operands[1], 64))
      return builder.getInt1(nameOf(pointeeOf(address).space).starts_with(type));
  unsigned bits = type == "pred" ? 1 : statement.typeBits();
  if (bits == 0 || bits > 64 || statement.has("cc") || statement.has("sat") ||
      any_of(drop_begin(statement.words), [](StringRef word) {
        return word.starts_with("f") || word.starts_with("bf") || word.ends_with("x2");
      }))
    return nullptr;
  bool isSigned = type.starts_with("s"), isWide = statement.has("wide");
  SmallVector<Value *, 3> x;
  for (auto [n, operand] : enumerate(drop_begin(statement.operands))) {
    unsigned width = n < 2 ? bits : name == "selp" ? 1 : isWide ? 2 * bits : bits;
    if (!x.emplace_back(read(operand, width, isSigned)))
      return nullptr;
  }
  if (x.size() == 1 && (name == "mov" || name == "cvta"))
    return x[0];
  if (x.size() == 1 && name == "cvt") {
    StringRef to = statement.words[statement.words.size() - 2];
    unsigned toBits = 0;
    if (to.drop_front().getAsInteger(10, toBits) || toBits == 0 || toBits > 64)
      return nullptr;
    // The register may be wider than the result, and is filled by the result's own type.
    return builder.CreateIntCast(builder.CreateIntCast(x[0], builder.getIntNTy(toBits), isSigned),
                                 builder.getInt64Ty(), to.starts_with("s"));
  }
  if (x.size() == 1 && name == "not")
    return builder.CreateNot(x[0]);
  if (std::optional binary = binaryOf(name, isSigned); binary && x.size() == 2)
    return builder.CreateBinOp(*binary, x[0], x[1]);
  if (x.size() == 2 && name == "setp" && statement.words.size() == 3)
    return builder.CreateICmp(comparisonOf(statement, isSigned), x[0], x[1]);
  if (x.size() == 3 && name == "selp")
    return builder.CreateSelect(x[2], x[0], x[1]);
  if (x.size() == 3 && name == "bfe" && !isSigned) {
    Value *one = builder.getIntN(bits, 1);
    return builder.CreateAnd(builder.CreateLShr(x[0], x[1]),
                             builder.CreateSub(builder.CreateShl(one, x[2]), one));
  }
  if ((name != "mul" || x.size() != 2) && (name != "mad" || x.size() != 3))
    return nullptr;
  Type *twice = builder.getIntNTy(isWide || statement.has("hi") ? 2 * bits : bits);
  Value *product = builder.CreateMul(builder.CreateIntCast(x[0], twice, isSigned),
                                     builder.CreateIntCast(x[1], twice, isSigned));
  if (statement.has("hi") && !isWide)
    product = builder.CreateTrunc(builder.CreateLShr(product, bits), x[0]->getType());
  return name == "mad" ? builder.CreateAdd(product, x[2]) : product;
}

void PtxValues::execute(const PtxStatement &statement) {
  if (Value *leaves = statement.words[0] == "exit" ? guardOf(statement) : nullptr)
    running = builder.CreateAnd(builder.CreateNot(leaves), running);
  if (statement.operands.empty() || statement.operands[0].starts_with("["))
    return;
  StringRef target = statement.operands[0];
  Value *value = target.find_first_of("{|") == StringRef::npos ? compute(statement) : nullptr;
  if (value && !statement.guard.empty()) {
    Value *guard = guardOf(statement);
    Value *old = read(target, value->getType()->getIntegerBitWidth());
    value = guard && old ? builder.CreateSelect(guard, value, old) : nullptr;
  }
  SmallVector<StringRef> names;
  SplitString(target, names, "{},|");
  for (StringRef name : names)
    registers[name] = value;
}

void PtxValues::replaceOutputs() {
  auto replace = [&](Value &output, unsigned number) {
    Type *type = output.getType();
    if (!type->isIntOrPtrTy())
      return;
    if (Value *value =
            read(operandName(number), type->isPointerTy() ? 64 : type->getIntegerBitWidth())) {
      value = builder.CreateBitOrPointerCast(value, type);
      if (isa<Instruction>(value) && !value->hasName())
        value->takeName(&output);
      output.replaceAllUsesWith(value);
    }
  };
  if (outputs == 1)
    return replace(call, 0);
  for (User *user : call.users())
    if (auto *output = dyn_cast<ExtractValueInst>(user))
      replace(*output, output->getIndices()[0]);
}

} // namespace warplint::engine
