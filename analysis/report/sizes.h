#pragma once

// Choosing values for the unknowns of launch functions. Every result has a value for each unknown,
// by its key, that the functions' conditions allow. Unknowns with one name get one value, as they
// are mostly one variable that was read twice. Results depend on nothing but the arguments.

#include "analysis/report/launch_function.h"

#include <llvm/ADT/ArrayRef.h>

namespace warplint::symbolic {

/// Launches that are to be made at the same sizes, such as two forms of one kernel.
using Functions = llvm::ArrayRef<const LaunchFunction *>;

/// The threads of an assumed launch: enough to fill a GPU many times over, so that the launch's
/// start and its last wave hardly count.
inline constexpr double plausibleThreads = 1 << 24;

/// Sizes at which the launch has up to `threads` threads. It keeps those that are `given`, and
/// starts from the `usual` ones, which it changes only to meet a condition or to size the grid.
/// None if it finds no launch that a GPU would start.
std::optional<Sizes> plausibleSizes(Functions functions, const Sizes &given = {},
                                    const Sizes &usual = {}, double threads = plausibleThreads);

/// The unknown that the term is, perhaps converted to another integer. Null if it is none.
const Unknown *unknownAt(const LaunchFunction &function, TermId term);

enum class Family {
  /// One block and a few, in whole tiles.
  Small,
  /// Small, and no multiples of a block or a warp, as far as the conditions allow. Where there are
  /// several unknowns they differ.
  Ragged,
  /// One size is 0 or 1. The grid may then be empty.
  Empty,
  /// About 2^31 threads or elements, a little below and above.
  Huge,
};

/// A few different choices, the cheapest first, which keep the sizes that are `given`. Functions
/// without an unknown have one `Small` choice, and no other. An unknown whose `usual` value is
/// small, as an offset or a radius in a report's `Launch::sizes`, keeps that.
std::vector<Sizes> familyOf(Functions functions, Family family, const Sizes &given = {},
                            const Sizes &usual = {});

} // namespace warplint::symbolic
