#include "analysis/kernel/polynomial.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/KnownBits.h>

#include <bit>

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr size_t maxTerms = 32;
constexpr size_t maxDegree = 8;
constexpr unsigned maxExpansionDepth = 256;

unsigned zerosOf(uint64_t value) { return std::countr_zero(value); }
int64_t multiplyAdd(uint64_t a, uint64_t b, uint64_t c) { return static_cast<int64_t>(a * b + c); }

} // namespace

std::optional<Polynomial> product(const Polynomial &a, const Polynomial &b) {
  Polynomial result;
  result.add(a, b.constant);
  for (const auto &[right, factor] : b.terms) {
    result.add(right, multiplyAdd(a.constant, factor, 0));
    for (const auto &[left, coefficient] : a.terms) {
      Monomial both = left;
      both.append(right);
      if (both.size() > maxDegree)
        return std::nullopt;
      std::sort(both.begin(), both.end());
      result.add(both, multiplyAdd(coefficient, factor, 0));
    }
  }
  return result;
}

void Polynomial::add(const Monomial &monomial, int64_t coefficient) {
  if (coefficient == 0)
    return;
  auto *term = partition_point(terms, [&](const auto &other) { return other.first < monomial; });
  if (term == terms.end() || term->first != monomial) {
    terms.insert(term, {monomial, coefficient});
    return;
  }
  gatheredZeros = std::min({gatheredZeros, zerosOf(term->second), zerosOf(coefficient)});
  term->second = multiplyAdd(coefficient, 1, term->second);
  if (term->second == 0)
    terms.erase(term);
}

void Polynomial::add(const Polynomial &more, int64_t factor) {
  constant = multiplyAdd(more.constant, factor, constant);
  gatheredZeros = std::min(gatheredZeros, more.gatheredZeros + zerosOf(factor));
  for (const auto &[monomial, coefficient] : more.terms)
    add(monomial, multiplyAdd(coefficient, factor, 0));
}

const Polynomial &Polynomials::expand(const Value *value, Widening widening, unsigned depth) {
  if (!respectWrapping)
    widening = Widening::None;
  if (const Polynomial *found = known.lookup({value, widening}))
    return *found;
  std::optional<Polynomial> result;
  const auto *op = dyn_cast<Operator>(value);
  if (const auto *number = dyn_cast<ConstantInt>(value); number && number->getBitWidth() <= 64)
    result = {.constant = widening == Widening::Unsigned
                              ? static_cast<int64_t>(number->getZExtValue())
                              : number->getSExtValue()};
  else if (op && depth < maxExpansionDepth && !(isAtom && isAtom(op)))
    result = expandOperator(*op, widening, depth + 1);
  if (!result || result->terms.size() > maxTerms) {
    auto [entry, isNew] = atomNumbers.try_emplace(value, atoms.size());
    if (isNew)
      atoms.push_back(value);
    result.emplace().add(Monomial{entry->second}, 1);
  }
  return *(known[{value, widening}] = &results.emplace_back(std::move(*result)));
}

bool Polynomials::distributes(const Operator &op, Widening widening) const {
  auto isDisjoint = [&] {
    const auto *small = dyn_cast<ConstantInt>(op.getOperand(1));
    return small && small->getValue().isSubsetOf(computeKnownBits(op.getOperand(0), layout).Zero);
  };
  if (op.getOpcode() == Instruction::Or)
    return isDisjoint();
  const auto &wrapping = cast<OverflowingBinaryOperator>(op);
  if (widening == Widening::None ||
      (widening == Widening::Signed ? wrapping.hasNoSignedWrap() : wrapping.hasNoUnsignedWrap()))
    return true;
  return op.getOpcode() == Instruction::Add && isDisjoint();
}

std::optional<Polynomial> Polynomials::expandOperator(const Operator &op, Widening widening,
                                                      unsigned depth) {
  if (!op.getType()->isIntOrPtrTy())
    return std::nullopt;
  auto operand = [&](unsigned n) -> const Polynomial & {
    return expand(op.getOperand(n), widening, depth);
  };
  switch (op.getOpcode()) {
  case Instruction::GetElementPtr: {
    const auto &address = cast<GEPOperator>(op);
    unsigned bits = layout.getIndexTypeSizeInBits(address.getType());
    SmallMapVector<Value *, APInt, 4> indices;
    APInt offset(bits, 0);
    if (!address.collectOffset(layout, bits, indices, offset))
      return std::nullopt;
    Polynomial sum = operand(0);
    sum.constant = multiplyAdd(offset.getSExtValue(), 1, sum.constant);
    for (auto &[index, scale] : indices)
      sum.add(
          expand(index,
                 index->getType()->getScalarSizeInBits() < bits ? Widening::Signed : Widening::None,
                 depth),
          scale.getSExtValue());
    return sum;
  }
  case Instruction::Add:
  case Instruction::Or:
  case Instruction::Sub: {
    if (!distributes(op, widening))
      return std::nullopt;
    Polynomial sum = operand(0);
    sum.add(operand(1), op.getOpcode() == Instruction::Sub ? -1 : 1);
    return sum;
  }
  case Instruction::Mul: {
    if (!distributes(op, widening))
      return std::nullopt;
    const Polynomial &left = operand(0);
    return product(left, operand(1));
  }
  case Instruction::Shl: {
    const auto *shift = dyn_cast<ConstantInt>(op.getOperand(1));
    if (!shift || shift->uge(63) || !distributes(op, widening))
      return std::nullopt;
    return product(operand(0), {.constant = int64_t{1} << shift->getZExtValue()});
  }
  case Instruction::SExt:
    return expand(op.getOperand(0), Widening::Signed, depth);
  case Instruction::ZExt:
    return expand(op.getOperand(0), Widening::Unsigned, depth);
  case Instruction::Trunc:
    return respectWrapping ? std::nullopt : std::optional(operand(0));
  case Instruction::PHI:
    return op.getNumOperands() == 1 ? std::optional(operand(0)) : std::nullopt;
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze:
  case Instruction::IntToPtr:
  case Instruction::PtrToInt:
    return operand(0);
  default:
    return std::nullopt;
  }
}

unsigned Polynomials::trailingZeros(const Polynomial &polynomial, const Value *except) const {
  unsigned least = 64;
  for (const auto &[monomial, coefficient] : polynomial.terms) {
    if (monomial.size() == 1 && atoms[monomial[0]] == except)
      continue;
    unsigned zeros = zerosOf(coefficient);
    for (unsigned number : monomial)
      if (atoms[number]->getType()->isIntegerTy())
        zeros += computeKnownBits(atoms[number], layout).countMinTrailingZeros();
    least = std::min(least, zeros);
  }
  return least;
}

} // namespace warplint::engine
