#include "plugin/examine/examine.h"

#include "analysis/report/findings.h"
#include "plugin/examine/launch_settings.h"
#include "plugin/examine/machine_side.h"
#include "plugin/examine/selection.h"
#include "plugin/lower/lower.h"
#include "plugin/lower/reach.h"
#include "plugin/parse/errors.h"
#include "plugin/source/files.h"
#include "plugin/source/obey.h"
#include "plugin/source/ranges.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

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

} // namespace

Examination examine(const Unit &unit, const Settings &settings) {
  SourceFiles files(unit.ast.getSourceManager(), unit.ast.getLangOpts());
  UserFunctions functions = findFunctions(unit.ast);
  Outcome outcome{.problems = compileProblems(unit, functions, files)};
  outcome.files = {files.mainFile()};

  KernelSelection selection = selectKernels(functions, settings, files);
  const std::vector<const FunctionDecl *> &kernels = selection.kernels;
  Lowered lowered = lower(unit, kernels, settings.analysis.compiler);
  if (settings.dumpIr)
    lowered.module->print(llvm::errs(), nullptr);
  for (const Decl *definition : lowered.definitions)
    files.remember(definition->getLocation());

  introduceKernels(unit, selection, files, lowered.kernels);
  std::vector<Problem> badSettings = applyLaunchSettings(settings, kernels, lowered.kernels);
  MachineSide machine(settings, selection.leftOut, files, outcome);
  // The cubin has every kernel, whatever Clang made of them.
  if (machine.program.module != nullptr)
    for (Problem &problem : outcome.problems)
      problem.fatal = false;
  llvm::append_range(outcome.problems, badSettings);

  Program program{lowered.module.get(),
                  std::move(lowered.kernels),
                  [&](llvm::StringRef name) { return files.isSystemFile(name); },
                  settings.isCancelled,
                  settings.dumpIr ? &llvm::errs() : nullptr,
                  machine.program};
  outcome.report = analyze(program, settings.analysis);
  outcome.leftOut = std::move(selection.leftOut);
  for (auto [number, kernel] : llvm::enumerate(outcome.report.kernels))
    if (!kernel.skipped.empty() && (number >= kernels.size() || !kernels[number]->isTemplated()))
      outcome.problems.push_back(notAnalysed(kernel));
  widenToExpressions(outcome.report, lowered.definitions, files);
  forEachLocation(outcome, [&](Location &at) { at.file = files.absolute(at.file); });
  obeyDirectives(outcome.report, unit.ast, lowered.definitions, settings, files);
  rankFindings(outcome.report.findings);
  return {std::move(outcome), std::move(selection.kernels)};
}

} // namespace warplint
