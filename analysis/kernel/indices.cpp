#include "analysis/kernel/indices.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr unsigned maxLoopDepth = 8;

unsigned ownVariation(const Instruction &instruction) {
  using Kind = SpecialRegister::Kind;
  if (std::optional<SpecialRegister> special = specialRegisterOf(&instruction))
    switch (special->kind) {
    case Kind::ThreadIndex:
      return varies::threadX << special->axis;
    case Kind::BlockIndex:
      return varies::block;
    case Kind::BlockDim:
    case Kind::GridDim:
    case Kind::WarpSize:
      return 0;
    default:
      return varies::lane;
    }
  if (isa<PHINode>(instruction))
    return instruction.getNumOperands() > 1 ? varies::iteration : 0;
  return instruction.mayReadFromMemory() && !argumentPlaceOf(&instruction) ? varies::data : 0;
}

} // namespace

std::optional<ArgumentPlace> argumentPlaceOf(const Value *value) {
  if (const auto *argument = dyn_cast<llvm::Argument>(value))
    return ArgumentPlace{argument->getArgNo(), 0};
  const auto *load = dyn_cast<LoadInst>(value);
  if (!load)
    return std::nullopt;
  const Value *pointer = load->getPointerOperand();
  APInt offset(load->getDataLayout().getIndexTypeSizeInBits(pointer->getType()), 0);
  const auto *whole = dyn_cast<llvm::Argument>(
      pointer->stripAndAccumulateConstantOffsets(load->getDataLayout(), offset, true));
  if (!whole || !whole->hasByValAttr())
    return std::nullopt;
  return ArgumentPlace{whole->getArgNo(), offset.getZExtValue()};
}

Indices::Indices(const Function &kernel)
    : kernel(kernel), polynomials(kernel.getDataLayout(), /*respectWrapping=*/false),
      variations(std::make_shared<DenseMap<const Value *, unsigned>>()) {}

Indices::Indices(const Indices &plain, std::function<bool(const Value *)> isAtom)
    : kernel(plain.kernel), isAtom(isAtom),
      polynomials(kernel.getDataLayout(), /*respectWrapping=*/false, std::move(isAtom)),
      variations(plain.variations) {}

const Polynomial &Indices::of(const Value *value) {
  const Polynomial &plain = polynomials.of(value);
  if (none_of(plain.terms, [&](const auto &term) {
        return any_of(term.first, [&](unsigned number) { return isa<PHINode>(atom(number)); });
      }))
    return plain;
  auto [entry, isNew] = expanded.try_emplace(value);
  if (isNew)
    entry->second = withCounters(plain, 0);
  return entry->second;
}

Polynomial Indices::withCounters(const Polynomial &polynomial, unsigned depth) {
  Polynomial sum{.constant = polynomial.constant};
  for (const auto &[monomial, coefficient] : polynomial.terms) {
    Monomial others;
    SmallVector<const Polynomial *, 2> factors;
    for (unsigned number : monomial)
      if (const Polynomial *counter = expandAtom(number, depth))
        factors.push_back(counter);
      else
        others.push_back(number);
    std::optional<Polynomial> term;
    if (!factors.empty())
      term = others.empty() ? Polynomial{.constant = coefficient}
                            : Polynomial{{{others, coefficient}}};
    for (const Polynomial *factor : factors)
      if (term)
        term = product(*term, *factor);
    if (term && term->terms.size() <= 64)
      sum.add(*term);
    else
      sum.add(monomial, coefficient);
  }
  return sum;
}

const Polynomial *Indices::expandAtom(unsigned number, unsigned depth) {
  const auto *phi = dyn_cast<PHINode>(atom(number));
  if (!phi || phi->getNumOperands() != 2 || depth > maxLoopDepth || (isAtom && isAtom(phi)))
    return nullptr;
  if (auto known = counters.find(number); known != counters.end())
    return &known->second;
  Polynomial itself;
  itself.add(Monomial{number}, 1);
  for (unsigned back = 0; back < 2; ++back) {
    Polynomial step = polynomials.of(phi->getOperand(back));
    step.add(itself, -1);
    if (any_of(step.terms, [&](const auto &term) { return is_contained(term.first, number); }))
      continue;
    Polynomial sum = withCounters(polynomials.of(phi->getOperand(1 - back)), depth + 1);
    sum.add(product(withCounters(step, depth + 1), itself).value_or(itself));
    return &counters.try_emplace(number, std::move(sum)).first->second;
  }
  return nullptr;
}

bool Indices::isCounter(unsigned atom) const { return counters.contains(atom); }

void Indices::findVariations() {
  DenseMap<const Value *, unsigned> &all = *variations;
  all.reserve(kernel.getInstructionCount());
  ReversePostOrderTraversal<const Function *> order(&kernel);
  // In this order, only what a loop hands to its next iteration takes another round.
  for (bool changed = true; std::exchange(changed, false);)
    for (const BasicBlock *block : order)
      for (const Instruction &instruction : *block) {
        if (instruction.use_empty())
          continue;
        auto [entry, isNew] = all.try_emplace(&instruction);
        unsigned variation = isNew ? ownVariation(instruction) : entry->second;
        for (const Value *operand : instruction.operands())
          if (isa<Instruction>(operand))
            variation |= all.lookup(operand);
        changed |=
            std::exchange(entry->second, variation) != variation && isa<PHINode>(instruction);
      }
}

unsigned Indices::variation(unsigned number) {
  if (isCounter(number))
    return varies::iteration;
  if (variations->empty())
    findVariations();
  return variations->lookup(atom(number));
}

unsigned Indices::variation(const Monomial &monomial) {
  unsigned all = 0;
  for (unsigned number : monomial)
    all |= variation(number);
  return all;
}

} // namespace warplint::engine
