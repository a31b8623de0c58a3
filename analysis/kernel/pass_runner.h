#pragma once

#include <llvm/Passes/PassBuilder.h>

namespace warplint::engine {

/// Runs LLVM's function passes one at a time, and keeps the analyses that each preserves.
class PassRunner {
public:
  /// The analyses that `registerOwn` registers take the place of LLVM's defaults.
  explicit PassRunner(
      llvm::function_ref<void(llvm::FunctionAnalysisManager &)> registerOwn = nullptr) {
    if (registerOwn)
      registerOwn(functions);
    builder.registerModuleAnalyses(modules);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }

  template <class... Pass> void run(llvm::Function &function, Pass... pass) {
    (functions.invalidate(function, pass.run(function, functions)), ...);
  }

  // Each manager refers to those before it, so they must be destroyed in this order's reverse.
  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
};

} // namespace warplint::engine
