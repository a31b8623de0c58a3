#pragma once

#include "analysis/report/launch.h"

#include <llvm/ADT/ArrayRef.h>

namespace warplint {

/// A launch of the new kernel that does the work of an old one.
struct Counterpart {
  /// An index among the old launches.
  size_t old = 0;
  /// With the old one's sizes.
  Launch launch;
};

/// Pairs the launches in order if they are equally many. Else each is paired with the one most like
/// it. A new launch is left out if the host code would not make it at its partner's sizes.
std::vector<Counterpart> counterparts(llvm::ArrayRef<Launch> before, llvm::ArrayRef<Launch> after);

/// The host code's launches, at the sizes that the arguments of the `given` ones tell. It serves
/// where a grid from the settings or a recording would hide that the host code has changed.
std::vector<Launch> atSizesOf(llvm::ArrayRef<Launch> given, llvm::ArrayRef<Launch> host);

} // namespace warplint
