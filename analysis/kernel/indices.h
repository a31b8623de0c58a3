#pragma once

#include "analysis/kernel/explanation.h"
#include "analysis/kernel/polynomial.h"

#include <map>
#include <memory>

namespace llvm {
class Function;
class PHINode;
} // namespace llvm

namespace warplint::engine {

/// The place in the kernel's arguments that a value is read from, if it is one of them.
std::optional<ArgumentPlace> argumentPlaceOf(const llvm::Value *value);

/// The structure of a kernel's index expressions, as a reader sees it. Counts never rest on it: it
/// chooses the values to assume, and the words for a cause.
class Indices {
public:
  explicit Indices(const llvm::Function &kernel);
  /// Another view of the same kernel, in which values for which `isAtom` holds are not looked into.
  Indices(const Indices &plain, std::function<bool(const llvm::Value *)> isAtom);

  /// A variable that a loop adds to is written as its start plus its step times a counter. The
  /// counter's atom is the variable's phi.
  const Polynomial &of(const llvm::Value *value);

  const llvm::Value *atom(unsigned number) const { return polynomials.atom(number); }
  bool isCounter(unsigned atom) const;
  unsigned variation(unsigned atom);
  unsigned variation(const Monomial &monomial);

private:
  Polynomial withCounters(const Polynomial &polynomial, unsigned depth);
  /// Null if the atom is no counter.
  const Polynomial *expandAtom(unsigned number, unsigned depth);
  void findVariations();

  const llvm::Function &kernel;
  std::function<bool(const llvm::Value *)> isAtom;
  Polynomials polynomials;
  std::map<unsigned, Polynomial> counters;
  std::map<const llvm::Value *, Polynomial> expanded;
  /// Filled when first needed.
  std::shared_ptr<llvm::DenseMap<const llvm::Value *, unsigned>> variations;
};

} // namespace warplint::engine
