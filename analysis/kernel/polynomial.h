#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/PointerIntPair.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Value.h>

#include <deque>
#include <functional>

#include <optional>
#include <vector>

namespace llvm {
class DataLayout;
class Operator;

} // namespace llvm

namespace warplint::engine {

/// A product of atoms, by their numbers in a `Polynomials`, in order.
using Monomial = llvm::SmallVector<unsigned, 3>;

/// Monomials in order, each with its coefficient. None is empty, and no coefficient is 0.
using Terms = llvm::SmallVector<std::pair<Monomial, int64_t>, 4>;

/// `&a[x * n + y + 1]` on floats is `a + 4 x n + 4 y + 4`.
struct Polynomial {
  Terms terms;
  int64_t constant = 0;
  /// The fewest low zero bits among the terms that were summed into one coefficient. Alignment goes
  /// by this, as a compiler does not see that `17 * i - i` is even.
  unsigned gatheredZeros = 64;

  void add(const Polynomial &more, int64_t factor = 1);
  void add(const Monomial &monomial, int64_t coefficient);
};

/// None if its degree would be too high to be of use.
std::optional<Polynomial> product(const Polynomial &a, const Polynomial &b);

/// Writes integers and addresses as polynomials in the values that are no sums or products.
class Polynomials {
public:
  /// With `respectWrapping`, a narrow sum that may wrap before it is widened stays one atom, as it
  /// does for a compiler. So does every value for which `isAtom` holds.
  Polynomials(const llvm::DataLayout &layout, bool respectWrapping,
              std::function<bool(const llvm::Value *)> isAtom = nullptr)
      : layout(layout), respectWrapping(respectWrapping), isAtom(std::move(isAtom)) {}

  /// It lasts as long as this object.
  const Polynomial &of(const llvm::Value *value) { return expand(value, Widening::None, 0); }

  const llvm::Value *atom(unsigned number) const { return atoms[number]; }

  /// The low bits that are zero in every term, leaving out the one that is just `except`.
  unsigned trailingZeros(const Polynomial &polynomial, const llvm::Value *except = nullptr) const;

private:
  enum class Widening { None, Signed, Unsigned };

  const Polynomial &expand(const llvm::Value *value, Widening widening, unsigned depth);
  std::optional<Polynomial> expandOperator(const llvm::Operator &op, Widening widening,
                                           unsigned depth);
  bool distributes(const llvm::Operator &op, Widening widening) const;

  const llvm::DataLayout &layout;
  bool respectWrapping;
  std::function<bool(const llvm::Value *)> isAtom;
  std::vector<const llvm::Value *> atoms;
  llvm::DenseMap<const llvm::Value *, unsigned> atomNumbers;
  llvm::DenseMap<llvm::PointerIntPair<const llvm::Value *, 2, Widening>, const Polynomial *> known;
  std::deque<Polynomial> results;
};

} // namespace warplint::engine
