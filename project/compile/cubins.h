#pragma once

#include "support/tools.h"

namespace warplint {

/// The instructions of `cubin`, with their lines. They are kept in `cacheDirectory`, if there is
/// one, by the cubin's contents.
llvm::Expected<std::string> disassemble(Tools &tools, llvm::StringRef cubin,
                                        llvm::StringRef toolkit, const std::string &cacheDirectory);

} // namespace warplint
