#pragma once

// The values that the command line, the plugin's arguments and the configuration file share.

#include "project/settings.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace warplint {

/// "sm_20,sm_90". Repeats are dropped.
llvm::Expected<std::vector<Gpu>> parseGpus(llvm::StringRef list);

llvm::Expected<Compiler> parseCompiler(llvm::StringRef name);

/// "auto", "machine" or "source".
llvm::Expected<CodeChoice> parseCode(llvm::StringRef name);

/// Sets the checks that the glob `name` matches to "off", "on", or a severity.
llvm::Error setChecks(llvm::StringRef name, llvm::StringRef level, AnalysisOptions &options);

/// Applies a list such as "-*,uncoalesced,misaligned=warning", from left to right.
llvm::Error applyChecks(llvm::StringRef list, AnalysisOptions &options);

enum class Shape { Grid, Block };

/// "32,8": one to three sizes within CUDA's limits. Those left out are 1.
llvm::Expected<std::array<uint32_t, 3>> parseExtents(llvm::StringRef text, Shape shape);

/// Of the architectures that a compile builds for, the one to analyse: the newest whose model is
/// measured, or else the newest. Empty if none has a model.
std::string chooseArchitecture(llvm::ArrayRef<std::string> names);

} // namespace warplint
