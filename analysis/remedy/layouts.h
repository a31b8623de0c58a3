#pragma once

// Paddings and swizzles of shared arrays. A "layout" is a remedy of one of these two kinds.

#include "analysis/remedy/advice.h"

namespace warplint::engine {

/// How an access sees its shared array.
struct Rows {
  enum class Kind {
    /// The access treats the array as one row.
    Flat,
    /// They are a dimension of the array's type.
    Declared,
    /// An index is multiplied by their length.
    Computed,
    /// Each is a struct.
    Records,
  };

  Kind kind = Kind::Flat;
  /// In bytes.
  uint64_t element = 0, length = 0;

  auto operator<=>(const Rows &) const = default;
};

Rows rowsOf(const CountedLaunch &launch, unsigned number);

/// What limits the layouts of a shared array.
struct Constraints {
  /// The bytes that must stay together and aligned: the widest access that the source spells out.
  uint64_t unit = 1;
  /// The same for the accesses that the compiler made, of which it merged some.
  uint64_t merged = 1;
  /// `wmma` reads it, which needs plain rows.
  bool hasFragments = false;
  /// `cp.async` writes it, which takes more sectors once rows are padded.
  bool hasCopies = false;
  /// The most bytes that a bulk copy takes in one piece, which must lie within a row; or 0.
  uint64_t bulkBytes = 0;
  /// The hardware walks through it, as a tensor copy or `wgmma` does.
  bool isWalked = false;
  /// No layout is known to be legal: it is walked, or an instruction that uses it is not modelled.
  bool isFixed = false;
};

Constraints constraintsOn(const CountedLaunch &launch, unsigned number);

/// Whether every element stays in its row, and every access whole and aligned.
bool isLegal(const Remedy &layout, const Constraints &constraints);

Trial tryLayout(const Requests &requests, const Remedy &layout, const Constraints &constraints);

/// Each was tried on all requests to the array, and lowers their cost. They have no notes yet.
struct Layouts {
  /// The best padding of rows, and then the best other layout if that helps more.
  std::vector<Advice> best;
  /// For where those cannot be written, or cost more than they save: the best swizzle, and the best
  /// layout that splits none of the compiler's vectors.
  std::vector<Advice> spares;
};

Layouts searchLayouts(const CountedLaunch &launch, unsigned number, const Rows &rows);

/// Those of `layouts` that help this access, spares first, with their notes.
std::vector<Advice> adviseLayouts(const CountedLaunch &launch, unsigned number, const Rows &rows,
                                  const Layouts &layouts);

} // namespace warplint::engine
