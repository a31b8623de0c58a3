#pragma once

#include "analysis/source/compile.h"

namespace warplint::engine {

/// The memory instructions of an optimised kernel before any are merged, in the order of the IR.
CompiledKernel findSites(llvm::Function &kernel);

} // namespace warplint::engine
