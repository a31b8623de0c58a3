#include "analysis/predict/bounds.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <cmath>

using namespace llvm;

namespace warplint::engine {
namespace {

using Kind = SpecialRegister::Kind;

/// Of quotients and remainders within one another.
constexpr unsigned maxDepth = 4;
/// A kernel's guards come first. The rest of a long one repeats them.
constexpr size_t maxBounds = 64;

bool isPartOfIndex(const Value *value) {
  const auto *operation = dyn_cast<Instruction>(value);
  return operation && (operation->isIntDivRem() || isa<TruncInst, ZExtInst, SExtInst>(operation) ||
                       is_contained({Instruction::LShr, Instruction::AShr, Instruction::And},
                                    operation->getOpcode()));
}

} // namespace

Bounds::Bounds(const Function &kernel) : indices(kernel) {
  for (const Instruction &instruction : instructions(kernel)) {
    const auto *test = dyn_cast<ICmpInst>(&instruction);
    if (!test || test->isEquality() || !test->getOperand(0)->getType()->isIntegerTy() ||
        isa<Constant>(test->getOperand(1)) || all.size() == maxBounds)
      continue;
    Polynomial difference = indices.of(test->getOperand(0));
    difference.add(indices.of(test->getOperand(1)), -1);
    const auto *ofThread = find_if(difference.terms, [&](const auto &term) {
      return any_of(term.first,
                    [&](unsigned atom) { return followsThread(indices.atom(atom), 0); });
    });
    if (ofThread == difference.terms.end())
      continue;
    Bound bound;
    unsigned limits = 0;
    for (const auto &[monomial, given] : difference.terms) {
      int64_t coefficient = ofThread->second > 0 ? given : -given;
      auto atoms = map_range(monomial, [&](unsigned atom) { return indices.atom(atom); });
      if (any_of(atoms,
                 [](const Value *atom) {
                   std::optional<SpecialRegister> special = specialRegisterOf(atom);
                   return special && special->kind == Kind::GridDim;
                 }) &&
          any_of(monomial, [&](unsigned atom) { return indices.isCounter(atom); }))
        bound.stridesByGrid = true;
      // Margins are left out, so that a round grid gives a round bound.
      if (!all_of(atoms, [](const Value *atom) { return argumentPlaceOf(atom).has_value(); })) {
        bound.index.add(monomial, coefficient);
      } else if (coefficient < 0) {
        ++limits;
        bound.arguments.assign(atoms.begin(), atoms.end());
        bound.factor = -static_cast<double>(coefficient);
      }
    }
    if (limits == 1)
      all.push_back(std::move(bound));
  }
}

bool Bounds::followsThread(const Value *atom, unsigned depth) {
  if (std::optional<SpecialRegister> special = specialRegisterOf(atom))
    return special->kind == Kind::ThreadIndex || special->kind == Kind::BlockIndex;
  return depth < maxDepth && isPartOfIndex(atom) &&
         any_of(
             indices.of(cast<Instruction>(atom)->getOperand(0)).terms,
             [&](const auto &term) {
               return any_of(term.first, [&](unsigned part) {
                 return followsThread(indices.atom(part), depth + 1);
               });
             });
}

double Bounds::reach(const Bound &bound, const Setting &setting) {
  return std::ceil((largest(bound.index, setting, 0) + 1) / bound.factor);
}

double Bounds::largest(const Polynomial &polynomial, const Setting &setting, unsigned depth) {
  auto sum = static_cast<double>(polynomial.constant);
  for (const auto &[monomial, coefficient] : polynomial.terms) {
    double term = std::max<double>(coefficient, 0);
    for (unsigned atom : monomial)
      term *= largestAtom(atom, setting, depth);
    sum += term;
  }
  return sum;
}

/// In the first iteration of every loop.
double Bounds::largestAtom(unsigned number, const Setting &setting, unsigned depth) {
  const Value *atom = indices.atom(number);
  if (indices.isCounter(number))
    return 0;
  if (argumentPlaceOf(atom))
    return setting.argument(atom);
  if (std::optional<SpecialRegister> special = specialRegisterOf(atom)) {
    bool isOfBlock = special->kind == Kind::ThreadIndex || special->kind == Kind::BlockDim;
    double extent = special->kind > Kind::GridDim ? 32
                    : isOfBlock                   ? setting.block[special->axis]
                                                  : setting.grid[special->axis];
    return extent - is_contained({Kind::ThreadIndex, Kind::BlockIndex, Kind::Lane}, special->kind);
  }
  if (depth == maxDepth || !isPartOfIndex(atom))
    return NAN;
  const auto &operation = *cast<Instruction>(atom);
  auto operand = [&](unsigned n) {
    return largest(indices.of(operation.getOperand(n)), setting, depth + 1);
  };
  switch (operation.getOpcode()) {
  case Instruction::UDiv:
  case Instruction::SDiv:
    return std::floor(operand(0) / operand(1));
  case Instruction::LShr:
  case Instruction::AShr:
    return std::floor(operand(0) / std::exp2(operand(1)));
  case Instruction::URem:
  case Instruction::SRem:
    return std::min(operand(0), operand(1) - 1);
  case Instruction::And:
    return operand(1) < 0 ? operand(0) : std::min(operand(0), operand(1));
  default:
    return operand(0);
  }
}

} // namespace warplint::engine
