#pragma once

#include "support/tools.h"

namespace warplint {

/// Writes the instructions of `cubin`, with their lines, to the descriptor `output`.
llvm::Error disassemble(Tools &tools, const std::string &cubin, llvm::StringRef toolkit,
                        int output);

} // namespace warplint
