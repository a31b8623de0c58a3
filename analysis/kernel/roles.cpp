#include "analysis/kernel/roles.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace warplint::engine {
namespace {

struct Sizes {
  int64_t round, odd;
};

/// By the most sizes that one product has, from two on: the more there are, the smaller each must
/// be for the product to fit an `int`. The odd ones share no factor with a sector or a bank.
constexpr std::array sizesByDegree{Sizes{1024, 4001}, Sizes{1024, 997}, Sizes{128, 127},
                                   Sizes{32, 33}};

/// Whether the work that a condition guards is done where it holds, as in `if (c) work();`, and not
/// where it fails, as in `if (c) return;`.
bool guardsByHolding(const Value &condition, unsigned depth = 0) {
  for (const User *user : condition.users()) {
    if (const auto *branch = dyn_cast<BranchInst>(user)) {
      auto skips = [&](unsigned way) {
        const BasicBlock *next = branch->getSuccessor(way);
        return next->hasNPredecessorsOrMore(2) ||
               &*next->getFirstNonPHIIt() == next->getTerminator();
      };
      return !skips(0) || skips(1);
    }
    if (user->getType()->isIntegerTy(1) && !isa<PHINode>(user) && depth < 8)
      return guardsByHolding(*user, depth + 1) !=
             PatternMatch::match(user, PatternMatch::m_Not(PatternMatch::m_Value()));
  }
  return true;
}

/// The widest load or store through the address; 0 if there is none.
int64_t widthAt(const Value &address) {
  int64_t width = 0;
  for (const User *user : address.users())
    if (getLoadStorePointerOperand(user) == &address)
      width = std::max<int64_t>(
          width, cast<Instruction>(user)->getDataLayout().getTypeStoreSize(getLoadStoreType(user)));
  return width;
}

/// How surely an index that follows the thread is the fastest of its address: the thread's own, a
/// remainder of it, or anything else.
unsigned speedOf(const Value &index) {
  const auto *operation = dyn_cast<BinaryOperator>(&index);
  if (specialRegisterOf(&index))
    return 3;
  return operation && is_contained({Instruction::URem, Instruction::SRem, Instruction::And},
                                   operation->getOpcode())
             ? 2
             : 1;
}

} // namespace

Roles::Roles(const Function &kernel, ArrayRef<const Value *> addresses, Indices &indices,
             const Hints &hints)
    : indices(indices), hints(hints) {
  for (const auto &[place, hint] : hints)
    if (hint.isExtent) {
      roles[place] = Role::Size;
      bounds.insert(place);
    }
  for (const Instruction &instruction : instructions(kernel))
    see(instruction);
  for (const Value *address : addresses)
    seeAddress(indices.of(address));
  findByteStrides(addresses);
  findWindows(kernel);
}

/// A loop from `-r` to `r` has a radius. Loops of unknown length within one another, as over a
/// window or a ratio's cells, are the shorter the more of them make one address.
void Roles::findWindows(const Function &kernel) {
  constexpr int64_t radius = 4, sideOfTwo = 32, sideOfMore = 4;
  auto placeOf = [&](const Monomial &monomial) {
    return monomial.size() == 1 ? argumentPlaceOf(indices.atom(monomial[0])) : std::nullopt;
  };
  std::map<unsigned, ArgumentPlace> limits;
  std::set<ArgumentPlace> extents;
  for (const Instruction &instruction : instructions(kernel)) {
    if (!isa<ICmpInst>(instruction))
      continue;
    Polynomial difference = indices.of(instruction.getOperand(0));
    difference.add(indices.of(instruction.getOperand(1)), -1);
    const auto *counter = find_if(difference.terms, [&](const auto &term) {
      return term.first.size() == 1 && indices.isCounter(term.first[0]);
    });
    bool followsThread = any_of(difference.terms, [&](const auto &term) {
      return (indices.variation(term.first) & (varies::thread | varies::block)) != 0;
    });
    for (const auto &[monomial, coefficient] : difference.terms) {
      std::optional<ArgumentPlace> place = placeOf(monomial);
      if (place && followsThread && isBound(*place))
        extents.insert(*place);
      if (!place || followsThread || counter == difference.terms.end())
        continue;
      limits.emplace(counter->first[0], *place);
      if (coefficient == -2 * counter->second &&
          any_of(indices.of(indices.atom(counter->first[0])).terms, [&](const auto &start) {
            return placeOf(start.first) == place && start.second < 0;
          }))
        windows[*place] = radius;
    }
  }
  for (const Instruction &instruction : instructions(kernel)) {
    const Value *address = limits.size() < 2 ? nullptr : getLoadStorePointerOperand(&instruction);
    if (!address)
      continue;
    std::map<unsigned, ArgumentPlace> loops;
    for (const auto &[monomial, coefficient] : indices.of(address).terms)
      for (unsigned atom : monomial)
        if (auto limit = limits.find(atom); limit != limits.end())
          loops.insert(*limit);
    bool isSquare = loops.size() == 2 && loops.begin()->second == loops.rbegin()->second;
    int64_t side = loops.size() > 2 || isSquare ? sideOfMore : sideOfTwo;
    for (const auto &[atom, place] : loops)
      if (loops.size() >= 2)
        windows[place] = std::min(windows.try_emplace(place, side).first->second, side);
  }
  std::erase_if(windows, [&](auto &it) { return extents.contains(it.first); });
}

bool Roles::isSize(ArgumentPlace place) const {
  auto found = roles.find(place);
  return found != roles.end() && found->second == Role::Size && !windows.contains(place);
}

/// In `*(float *)(bytes + i * stride)` the stride is that of the elements. It is a pitch if the
/// address also counts in elements, as in `((float *)(bytes + y * pitch))[x]`.
void Roles::findByteStrides(ArrayRef<const Value *> addresses) {
  std::set<ArgumentPlace> pitches;
  for (const Value *address : addresses) {
    int64_t width = isa<Instruction>(address) ? widthAt(*address) : 0;
    const Polynomial &polynomial = indices.of(address);
    bool countsElements = polynomial.constant != 0, countsBytes = false;
    // With the place, whether the index steps by single elements and not by runs of them.
    std::multimap<unsigned, std::pair<ArgumentPlace, bool>, std::greater<>> bySpeed;
    for (const auto &[monomial, coefficient] : polynomial.terms) {
      countsElements |= monomial.size() == 1 && indices.variation(monomial) != 0 &&
                        indices.atom(monomial[0])->getType()->isIntegerTy();
      countsBytes |= monomial.size() == 2 && coefficient == 1;
      if (monomial.size() == 2 && coefficient > 0)
        for (auto [index, stride] :
             {std::pair{monomial[0], monomial[1]}, {monomial[1], monomial[0]}})
          if (std::optional<ArgumentPlace> place = argumentPlaceOf(indices.atom(stride));
              place && (indices.variation(index) & varies::threadX) != 0)
            bySpeed.insert({speedOf(*indices.atom(index)), {*place, coefficient == 1}});
    }
    if (width < 2 || !countsBytes || bySpeed.empty() || bySpeed.count(bySpeed.begin()->first) > 1)
      continue;
    if (auto [place, isSingle] = bySpeed.begin()->second;
        (isSingle && countsElements) || isBound(place))
      pitches.insert(place);
    else
      byteStrides[place] = std::max(byteStrides[place], width);
  }
  for (ArgumentPlace place : pitches)
    byteStrides.erase(place);
}

void Roles::assign(const Monomial &monomial, Role role) {
  unsigned arguments = 0;
  for (unsigned atom : monomial)
    if (std::optional<ArgumentPlace> place = argumentPlaceOf(indices.atom(atom))) {
      roles[*place] = std::max(roles[*place], role);
      arguments += indices.atom(atom)->getType()->getScalarSizeInBits() <= 32;
    }
  degree = std::max(degree, arguments);
}

void Roles::assign(const Value *value, Role role) {
  if (!isa<Constant>(value))
    for (const auto &[monomial, coefficient] : indices.of(value).terms)
      if (indices.variation(monomial) == 0)
        assign(monomial, role);
}

void Roles::see(const Instruction &instruction) {
  using namespace PatternMatch;
  const Value *a = nullptr, *b = nullptr;
  if (isa<ICmpInst>(instruction)) {
    seeComparison(instruction);
  } else if (instruction.isIntDivRem() || instruction.getOpcode() == Instruction::And) {
    assign(instruction.getOperand(1), Role::Size);
  } else if (match(&instruction, m_LShr(m_Mul(m_ZExtOrSExt(m_Value(a)), m_ZExtOrSExt(m_Value(b))),
                                        m_SpecificInt(32)))) {
    for (const Value *factor : {a, b})
      if (argumentPlaceOf(factor))
        assign(factor, Role::Magic);
  } else if (instruction.isShift()) {
    assign(instruction.getOperand(1), Role::Shift);
  }
}

void Roles::seeAddress(const Polynomial &address) {
  for (const auto &[monomial, coefficient] : address.terms)
    assign(monomial, indices.variation(monomial) != 0 ? Role::Size : Role::Offset);
}

/// In `i + t < n`, what stands with the index is an offset, and what stands against it a size. In
/// `i >= first` it is an offset too, as the work lies above it.
void Roles::seeComparison(const Instruction &comparison) {
  const auto &test = cast<ICmpInst>(comparison);
  Polynomial difference = indices.of(test.getOperand(0));
  difference.add(indices.of(test.getOperand(1)), -1);
  int64_t slope = 0;
  bool counts = false;
  for (const auto &[monomial, coefficient] : difference.terms)
    if (unsigned variation = indices.variation(monomial); variation != 0 && !counts) {
      slope = coefficient;
      counts = variation == varies::iteration;
    }
  if (slope == 0 || (test.isEquality() && !counts))
    return;
  bool isBelow = ICmpInst::isLT(test.getPredicate()) || ICmpInst::isLE(test.getPredicate());
  bool limits = counts || (isBelow == (slope > 0)) == guardsByHolding(test);
  for (const auto &[monomial, coefficient] : difference.terms) {
    bool isFactor = indices.variation(monomial) != 0;
    bool isBound = !isFactor && limits && (coefficient > 0) != (slope > 0);
    assign(monomial, isFactor || isBound ? Role::Size : Role::Offset);
    for (unsigned atom : monomial)
      if (std::optional<ArgumentPlace> place = argumentPlaceOf(indices.atom(atom));
          place && isBound)
        bounds.insert(*place);
  }
}

int64_t Roles::valueFor(ArgumentPlace place, bool isRound) const {
  if (auto hint = hints.find(place); hint != hints.end() && hint->second.usual)
    return *hint->second.usual;
  if (auto stride = byteStrides.find(place); stride != byteStrides.end())
    return isRound ? stride->second : stride->second * sizesByDegree.back().odd;
  if (auto window = windows.find(place); window != windows.end())
    return isRound ? window->second : window->second + 1;
  auto found = roles.find(place);
  switch (found == roles.end() ? Role::Unused : found->second) {
  case Role::Offset:
    return isRound ? 0 : 1;
  case Role::Shift:
    return isRound ? 10 : 11;
  case Role::Magic:
    // Like any divisor that is larger than the indices, it gives a quotient of 0.
    return 1;
  default:
    const Sizes &sizes = sizesByDegree[std::clamp<size_t>(degree, 2, sizesByDegree.size() + 1) - 2];
    return isRound ? sizes.round : sizes.odd;
  }
}

} // namespace warplint::engine
