#include "analysis/report/outcome.h"

#include "support/paths.h"

#include <llvm/ADT/STLExtras.h>

#include <tuple>

namespace warplint {

bool Outcome::failed() const {
  return llvm::any_of(problems, [](const Problem &problem) { return problem.fatal; });
}

Outcome failure(const std::string &file, const AnalysisOptions &options,
                const std::string &message) {
  return {.report = {.gpus = options.gpus, .compiler = options.compiler},
          .problems = {{{file}, message}},
          .files = {file}};
}

Problem notAnalysed(const KernelInfo &kernel) {
  return {kernel.location, "kernel '" + kernel.name + "' was not analysed: " + kernel.skipped};
}

void forEachLocation(Outcome &outcome, llvm::function_ref<void(Location &)> visit) {
  Report &report = outcome.report;
  for (KernelInfo &kernel : report.kernels)
    visit(kernel.location);
  for (KernelInfo &kernel : outcome.leftOut)
    visit(kernel.location);
  for (LaunchInfo &info : report.launches)
    if (info.launch.location)
      visit(*info.launch.location);
  for (Access &access : report.accesses) {
    visit(access.location);
    llvm::for_each(access.callers, visit);
  }
  for (Finding &finding : report.findings) {
    visit(finding.location);
    for (Note &note : finding.notes)
      visit(note.location);
    for (Note &refusal : finding.refusals)
      visit(refusal.location);
    for (Fix &fix : finding.fixes)
      for (Edit &edit : fix.edits)
        visit(edit.range);
    for (Finding &part : finding.parts) {
      visit(part.location);
      for (Note &note : part.notes)
        visit(note.location);
    }
  }
  for (Problem &problem : outcome.problems)
    visit(problem.location);
}

void shortenPaths(Outcome &outcome) {
  std::string here = absolutePath(".");
  forEachLocation(outcome, [&](Location &at) { at.file = pathBelow(at.file, here); });
  for (std::string &file : outcome.files)
    file = pathBelow(file, here);
  for (Finding &finding : outcome.report.findings)
    for (Fix &fix : finding.fixes)
      for (std::string &file : llvm::concat<std::string>(fix.checkedIn, fix.launchedFrom))
        file = pathBelow(file, here);
}

std::string fullName(Check check) { return std::string("warplint-") + infoOf(check).name; }

std::string placeOf(const Location &location) {
  std::string place = location.file;
  if (location.line != 0)
    place += ":" + std::to_string(location.line);
  if (location.line != 0 && location.column != 0)
    place += ":" + std::to_string(location.column);
  return place;
}

const Fix *chooseFix(const Finding &finding, Consent consent) {
  for (bool takesUnsafe : {false, consent.unsafe})
    for (const Fix &fix : finding.fixes)
      if ((takesUnsafe || fix.unsafe.empty()) && (consent.reorders || !fix.reorders))
        return &fix;
  return nullptr;
}

std::string describe(const Fix &fix) {
  return (fix.unsafe.empty() ? "fix: " : "unsafe fix (" + fix.unsafe + "): ") + fix.title +
         (fix.reorders ? "; it may change rounding, so apply it with --fix --reorder" : "");
}

} // namespace warplint
