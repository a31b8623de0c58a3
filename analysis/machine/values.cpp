#include "analysis/machine/values.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warplint::machine {

Value *whoseLow(Value *value) {
  Value *wide = nullptr;
  return match(value, m_Trunc(m_Value(wide))) && wide->getType()->isIntegerTy(64) &&
                 value->getType()->isIntegerTy(32)
             ? wide
             : nullptr;
}

Value *whoseHigh(Value *value) {
  Value *shifted = whoseLow(value), *wide = nullptr;
  return shifted && match(shifted, m_LShr(m_Value(wide), m_SpecificInt(32))) ? wide : nullptr;
}

Value *floatOperandOf(Value *value, engine::FloatFunction function) {
  if (!value || engine::primitiveOf(value) != engine::Primitive::Float)
    return nullptr;
  auto *call = cast<CallInst>(value);
  auto mode = std::bit_cast<engine::FloatMode>(
      static_cast<uint32_t>(cast<ConstantInt>(call->getArgOperand(0))->getZExtValue()));
  return mode.function == function ? call->getArgOperand(1) : nullptr;
}

Value *Builder::add(Value *a, Value *b) {
  Value *negated = nullptr;
  if (match(a, m_Zero()) || match(b, m_Zero()))
    return match(a, m_Zero()) ? b : a;
  if (match(b, m_Neg(m_Value(negated))))
    return CreateSub(a, negated);
  return match(a, m_Neg(m_Value(negated))) ? CreateSub(b, negated) : CreateAdd(a, b);
}

Value *Builder::multiply(Value *a, Value *b) {
  if (match(a, m_Zero()) || match(b, m_One()))
    return a;
  return match(b, m_Zero()) || match(a, m_One()) ? b : CreateMul(a, b);
}

Value *Builder::choose(Value *condition, Value *a, Value *b) {
  if (Value *opposite = nullptr; match(condition, m_Not(m_Value(opposite))))
    return choose(opposite, b, a);
  if (auto *fixed = dyn_cast<ConstantInt>(condition))
    return fixed->isOne() ? a : b;
  // What an undefined register holds is never looked at.
  if (a == b || isa<UndefValue>(a) || isa<UndefValue>(b))
    return isa<UndefValue>(a) ? b : a;
  return CreateSelect(condition, a, b);
}

Function *Builder::declare(Type *result, ArrayRef<Value *> operands) {
  auto types = to_vector(map_range(operands, [](Value *operand) { return operand->getType(); }));
  Function *callee = Function::Create(FunctionType::get(result, types, /*isVarArg=*/true),
                                      Function::ExternalLinkage, "", function.getParent());
  callee->setDoesNotThrow();
  callee->setWillReturn();
  return callee;
}

Value *Builder::pair(Value *lowWord, Value *highWord) {
  if (Value *wide = whoseLow(lowWord); wide && wide == whoseHigh(highWord))
    return wide;
  if (match(highWord, m_Zero()))
    return widen(lowWord, /*isSigned=*/false);
  if (isa<ConstantInt>(lowWord) && isa<ConstantInt>(highWord))
    return CreateOr(widen(lowWord, false), CreateShl(widen(highWord, false), 32));
  if (!pairs) {
    pairs = declare(getInt64Ty(), {lowWord, highWord});
    pairs->setName("pair");
    pairs->setDoesNotAccessMemory();
  }
  return CreateCall(pairs, {lowWord, highWord});
}

bool Builder::isPair(const Value *value) const {
  return isa<CallInst>(value) && cast<CallInst>(value)->getCalledOperand() == pairs;
}

Value *Builder::floatFunction(engine::FloatMode mode, unsigned bits, ArrayRef<Value *> operands) {
  SmallVector<Value *, 4> all{getInt32(std::bit_cast<uint32_t>(mode))};
  all.append(operands.begin(), operands.end());
  all.resize(4, Constant::getNullValue(operands[0]->getType()));
  return createPrimitive(*this, engine::Primitive::Float, getIntNTy(bits), all);
}

Value *Builder::unknown(Unknown kind, unsigned bits, ArrayRef<Value *> operands, StringRef name) {
  SmallVector<Value *, 4> all{getInt32(++lastUnknown)};
  Function *&callee = unknowns[{kind, getIntNTy(bits), name}];
  if (!callee) {
    callee = declare(getIntNTy(bits), all);
    bool isData = kind == Unknown::Data || kind == Unknown::OwnData;
    callee->setName(isData ? "data" : name);
    callee->setMemoryEffects(isData ? MemoryEffects::readOnly() : MemoryEffects::none());
    if (kind == Unknown::Anything)
      callee->setConvergent();
    origins[callee] = {kind, name};
  }
  all.append(operands.begin(), operands.end());
  return CreateCall(callee, all);
}

const Builder::Origin *Builder::originOf(const Value *value) const {
  const auto *call = dyn_cast<CallInst>(value);
  auto found = call ? origins.find(call->getCalledOperand()) : origins.end();
  return found == origins.end() ? nullptr : &found->second;
}

CallInst *Builder::anchor(Value *address, Value *predicate, Value *group, Value *copyOperand) {
  if (!anchors) {
    anchors = declare(getVoidTy(), {});
    anchors->setName("site");
    anchors->setOnlyAccessesInaccessibleMemory();
  }
  return CreateCall(anchors, {address, predicate, group, copyOperand ? copyOperand : getFalse()});
}

} // namespace warplint::machine
