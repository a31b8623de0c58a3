#pragma once

#include "analysis/source/compile.h"
#include "analysis/warp/run.h"

namespace warplint::engine {

/// What comes of an access on the paths that a run took.
enum class Usage {
  Full,
  /// Some lanes end without using the value. A compiler may move the load to where the others do.
  Partial,
  /// A load whose value gets nowhere, or a store to an on-chip array that is not read. A compiler
  /// that can prove as much drops it.
  None,
};

/// One for each site.
std::vector<Usage> findUses(const CompiledKernel &kernel, const Code &code, const Run &run);

} // namespace warplint::engine
