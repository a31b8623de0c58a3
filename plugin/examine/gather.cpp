#include "plugin/examine/gather.h"

#include "plugin/examine/launch_settings.h"
#include "plugin/lower/reach.h"
#include "plugin/parse/errors.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallVectorExtras.h>

using namespace clang;

namespace warplint {
namespace {

/// An error inside a function or a system header costs only the kernels that reach it, and those
/// are listed. Any other may have swallowed a kernel whole.
std::vector<Problem> compileProblems(const Unit &unit, const UserFunctions &functions,
                                     const SourceFiles &files) {
  std::vector<Problem> problems;
  for (const CompileError &error : unit.errors) {
    auto holdsError = [&](const FunctionDecl *decl) { return contains(*decl, error.location); };
    bool isContained = unit.ast.getSourceManager().isInSystemHeader(error.location) ||
                       llvm::any_of(functions.others, holdsError) ||
                       llvm::any_of(functions.kernels, holdsError);
    problems.push_back(
        {files.locate(error.location), error.message, error.hidesCode || !isContained});
  }
  return problems;
}

Lowered lowerSome(const Unit &unit, llvm::ArrayRef<const FunctionDecl *> kernels, Compiler compiler,
                  llvm::function_ref<bool(const FunctionDecl &)> needsCode) {
  auto isNeeded = [&](const FunctionDecl *kernel) { return !needsCode || needsCode(*kernel); };
  Lowered lowered = lower(unit, llvm::filter_to_vector(kernels, isNeeded), compiler);
  std::vector<KernelFunction> some = std::exchange(lowered.kernels, {});
  auto next = some.begin();
  for (const FunctionDecl *kernel : kernels)
    lowered.kernels.push_back(isNeeded(kernel) ? std::move(*next++)
                                               : KernelFunction{{kernelSymbol(*kernel)}});
  return lowered;
}

} // namespace

Gathered gather(const Unit &unit, const Settings &settings, SourceFiles &files,
                llvm::function_ref<bool(const FunctionDecl &)> needsCode) {
  UserFunctions functions = findFunctions(unit.ast);
  Gathered gathered{.selection = selectKernels(functions, settings, files),
                    .compileProblems = compileProblems(unit, functions, files)};
  const std::vector<const FunctionDecl *> &kernels = gathered.selection.kernels;
  Lowered &lowered = gathered.lowered;
  lowered = lowerSome(unit, kernels, settings.analysis.compiler, needsCode);
  if (settings.dumpIr)
    lowered.module->print(llvm::errs(), nullptr);
  for (const Decl *definition : lowered.definitions)
    files.remember(definition->getLocation());

  introduceKernels(unit, settings, gathered.selection, files, lowered.kernels);
  for (const KernelFunction &kernel : lowered.kernels)
    gathered.hostLaunches.push_back(kernel.launches);
  gathered.badSettings = applyLaunchSettings(settings, kernels, lowered.kernels);
  return gathered;
}

} // namespace warplint
