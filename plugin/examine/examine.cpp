#include "plugin/examine/examine.h"

#include "analysis/report/findings.h"
#include "plugin/examine/gather.h"
#include "plugin/examine/machine_side.h"
#include "plugin/source/files.h"
#include "plugin/source/obey.h"
#include "plugin/source/ranges.h"
#include "support/symbol.h"
#include "support/wording.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

/// Says so if kernels that the compiler built are lost to Clang. `read` are those that it saw.
void noteUnread(llvm::ArrayRef<KernelFunction> read, const Unit &unit, Outcome &outcome) {
  std::vector<std::string> names;
  for (auto [number, kernel] : llvm::enumerate(outcome.report.kernels))
    if (kernel.code == CodeKind::Machine && (number >= read.size() || !read[number].function))
      names.push_back(inQuotes(shortName(kernel.name)));
  if (names.empty() || unit.errors.empty())
    return;
  if (names.size() > 2)
    names = {names[0], counted(static_cast<double>(names.size() - 1), "more kernel")};
  outcome.notices.push_back(
      "there are counts but no fixes for " + listed(names) +
      ", which Clang cannot read; its first error is: " + unit.errors.front().message);
}

} // namespace

Examination examine(const Unit &unit, const Settings &settings) {
  SourceFiles files(unit.ast.getSourceManager(), unit.ast.getLangOpts());
  Gathered gathered = gather(unit, settings, files);
  KernelSelection &selection = gathered.selection;
  const std::vector<const FunctionDecl *> &kernels = selection.kernels;
  Lowered &lowered = gathered.lowered;
  Outcome outcome{.problems = std::move(gathered.compileProblems), .files = {files.mainFile()}};
  MachineSide machine(settings, selection.leftOut, files, outcome);
  // The cubin has every kernel, whatever Clang made of them.
  if (machine.program.module != nullptr)
    for (Problem &problem : outcome.problems)
      problem.fatal = false;
  llvm::append_range(outcome.problems, gathered.badSettings);

  Program program{lowered.module.get(),
                  std::move(lowered.kernels),
                  [&](llvm::StringRef name) { return files.isSystemFile(name); },
                  settings.isCancelled,
                  settings.dumpIr ? &llvm::errs() : nullptr,
                  machine.program};
  outcome.report = analyze(program, settings.analysis);
  noteUnread(program.kernels, unit, outcome);
  outcome.leftOut = std::move(selection.leftOut);
  for (auto [number, kernel] : llvm::enumerate(outcome.report.kernels))
    if (!kernel.skipped.empty() && (number >= kernels.size() || !kernels[number]->isTemplated()))
      outcome.problems.push_back(notAnalysed(kernel));
  widenToExpressions(outcome.report, lowered.definitions, files);
  forEachLocation(outcome, [&](Location &at) { at.file = files.absolute(at.file); });
  obeyDirectives(outcome.report, unit.ast, lowered.definitions, settings, files);
  // Fixes are tried in this order.
  sortFindings(outcome.report.findings);
  return {std::move(outcome), std::move(selection.kernels)};
}

} // namespace warplint
