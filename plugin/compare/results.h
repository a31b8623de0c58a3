#pragma once

#include "analysis/equivalence/equivalence.h"
#include "plugin/compare/version.h"

namespace warplint {

/// A kernel of a version, and the launches that it is to be run in.
struct Launched {
  const Version &version;
  const Version::Kernel &kernel;
  llvm::ArrayRef<Launch> launches;
};

/// Runs both kernels, and sets `isSystemFile` for that. The result's places are absolute.
equivalence::Comparison compareResults(const Launched &before, const Launched &after,
                                       equivalence::Options options = {});

/// Tells `visit` of each place, and whether it is in the old code.
void forEachLocation(equivalence::Comparison &comparison,
                     llvm::function_ref<void(Location &, bool isOld)> visit);

/// What speaks against the new kernel, in one line: the first hazard, the witness, or why there is
/// no verdict. Its place is empty if there is none.
Note objectionIn(const equivalence::Comparison &comparison);

} // namespace warplint
