#pragma once

#include "support/tools.h"

namespace warplint {

/// The paths of the cubins in `binary`, which are unpacked into the tools' folder. It is a cubin,
/// a fatbin, an object, a library or an executable.
llvm::Expected<std::vector<std::string>> unpackCubins(Tools &tools, const std::string &binary,
                                                      llvm::StringRef toolkit);

/// Writes the instructions of `cubin`, with their lines, to the descriptor `output`.
llvm::Error disassemble(Tools &tools, const std::string &cubin, llvm::StringRef toolkit,
                        int output);

} // namespace warplint
