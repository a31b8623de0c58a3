#pragma once

#include "analysis/report/outcome.h"
#include "plugin/examine/selection.h"
#include "plugin/lower/lower.h"

namespace warplint {

/// What the syntax tree gives the analysis.
struct Gathered {
  KernelSelection selection;
  /// Its kernels follow those of `selection`, with their places and launches.
  Lowered lowered;
  /// For each kernel, the launches of the host code, whatever the settings say.
  std::vector<std::vector<Launch>> hostLaunches;
  std::vector<Problem> compileProblems, badSettings;
};

/// Selects kernels, lowers them and finds their launches. One that `needsCode` turns down gets its
/// launches, but no function.
Gathered gather(const Unit &unit, const Settings &settings, SourceFiles &files,
                llvm::function_ref<bool(const clang::FunctionDecl &)> needsCode = nullptr);

} // namespace warplint
