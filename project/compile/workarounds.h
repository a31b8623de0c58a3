#pragma once

#include "support/tools.h"

namespace warplint {

/// Runs a compiler. If nvcc fails on a known fault of its installation that changes no device code,
/// it is run again with flags that get it past that.
llvm::Error runCompiler(Tools &tools, std::vector<std::string> command,
                        const std::string &directory);

/// Takes the headers that `runCompiler` wrote out of the compiler's list of what it read.
std::string withoutWorkarounds(std::string dependencies, const Tools &tools);

} // namespace warplint
