#include "analysis/machine/sum.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warplint::machine {

void Sum::add(const Builder &builder, Value *value, uint32_t factor, unsigned depth) {
  constexpr unsigned deepest = 10;
  auto more = [&](Value *part, uint64_t times) {
    add(builder, part, factor * static_cast<uint32_t>(times), depth + 1);
  };
  Value *a = nullptr, *b = nullptr;
  uint64_t number = 0;
  if (match(value, m_ConstantInt(number))) {
    constant += factor * static_cast<uint32_t>(number);
  } else if (depth < deepest && match(value, m_CombineOr(m_Add(m_Value(a), m_Value(b)),
                                                         m_Sub(m_Value(a), m_Value(b))))) {
    more(a, 1);
    more(b, cast<Operator>(value)->getOpcode() == llvm::Instruction::Add ? 1 : -1);
  } else if (depth < deepest && match(value, m_c_Mul(m_Value(a), m_ConstantInt(number)))) {
    more(a, number);
  } else if (depth < deepest && match(value, m_Shl(m_Value(a), m_ConstantInt(number))) &&
             number < 64) {
    more(a, uint64_t{1} << number);
  } else if (depth < deepest && match(value, m_Not(m_Value(a)))) {
    constant -= factor;
    more(a, -1);
  } else if (match(value, m_ZExt(m_NUWTrunc(m_Value(a)))) ||
             (match(value, m_ZExtOrSExt(m_Value(a))) && a->getType()->isIntegerTy(32))) {
    add(builder, a, factor, depth);
  } else if (!whoseHigh(value) && whoseLow(value)) {
    add(builder, whoseLow(value), factor, depth);
  } else if (builder.isPair(value)) {
    add(builder, cast<CallInst>(value)->getArgOperand(0), factor, depth);
  } else {
    terms[value] += factor;
    if (terms[value] == 0)
      terms.erase(value);
  }
}

bool Sum::take(Value *value, uint32_t factor) {
  return terms.lookup(value) == factor && terms.erase(value) != 0;
}

void Sum::invert() {
  constant = ~constant;
  for (auto &[value, coefficient] : terms)
    coefficient = -coefficient;
}

Value *Sum::build(Builder &builder) const {
  Value *sum = builder.number(constant);
  for (auto [value, coefficient] : terms)
    sum = builder.add(builder.multiply(builder.low(value), builder.number(coefficient)), sum);
  return sum;
}

} // namespace warplint::machine
