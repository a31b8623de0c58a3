#pragma once

#include "plugin/rewrite/counted_loop.h"
#include "plugin/rewrite/halves.h"

namespace warplint {

/// A value that the turns of a loop add to, in a way that lets them run in any order.
struct Reduction {
  enum class Kind {
    /// `value += ...`, or with another `operation`.
    Operator,
    /// `value = fmaxf(value, ...)`
    Call,
    /// `if (candidate > value) value = candidate;`, or with another `operation`.
    Extreme,
    /// `value = 1;`
    Flag,
    /// `if (row[k] > row[value]) value = k;`, or with `<`. `operand` is `row[value]`.
    Index,
    /// The value is an array or a struct, to whose numbers the turns only add.
    Parts,
  };

  Kind kind = Kind::Operator;
  clang::BinaryOperatorKind operation = clang::BO_Add;
  /// The function of a `Call`, or the constant of a `Flag`.
  const clang::Expr *operand = nullptr;
  /// Everywhere that the updates name the value. Never empty.
  std::vector<const clang::Expr *> mentions;
  Place place;
  /// The assignments that go with a new extreme, such as `index = k`.
  std::vector<Binary> companions;
  /// The assignment of the new extreme.
  const clang::Stmt *assignment = nullptr;
  /// A NaN replaces the extreme so far, so that the order of the turns decides.
  bool takesNaN = false;

  const clang::Expr &value() const { return *mentions.front(); }
  /// Whether `touch` is one of the updates.
  bool explains(const Touch &touch) const;
};

/// The values that `loop` reduces, and uses in no other way.
std::vector<Reduction> reductionsOf(const CountedLoop &loop, FormReader &reader);

/// Adds those of the kind `Parts`, which replace the reductions of single parts.
void addAggregateSums(const CountedLoop &loop, FormReader &reader, std::vector<Reduction> &found);

/// Whether a shuffle can move it.
bool isNumber(clang::QualType type);

/// Whether the two may be the same bytes, as far as both are in one array or variable.
bool mayOverlap(const Touch &first, const Touch &second);

} // namespace warplint
