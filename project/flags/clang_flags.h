#pragma once

// The part of `translateFlags` that reads Clang's flags, and those that nvcc hands to GCC.

#include "project/flags/flags.h"

namespace warplint {

/// Takes from `arguments` what bears on parsing. Of Clang's own command it takes the rest too.
llvm::Error readClangFlags(llvm::ArrayRef<std::string> arguments, CompileFlags &flags);

/// `arguments` without inputs, architectures, `-Werror`, and what picks a phase, writes a file or
/// loads a plugin.
std::vector<std::string> withoutSideEffects(llvm::ArrayRef<std::string> arguments);

/// Those of `arguments` that load a plugin other than warplint, or speak to one.
std::vector<std::string> pluginFlags(llvm::ArrayRef<std::string> arguments);

void readPtxasFlags(llvm::StringRef text, CompileFlags &flags);

} // namespace warplint
