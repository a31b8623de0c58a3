#include "plugin/validate/fixes.h"

#include "analysis/report/packed.h"
#include "plugin/host/launches.h"
#include "plugin/validate/builds.h"
#include "plugin/validate/candidates.h"
#include "plugin/validate/contest.h"
#include "plugin/validate/edited_text.h"
#include "support/children.h"

#include <llvm/ADT/MapVector.h>

using namespace clang;

namespace warplint {
namespace {

using Candidates = std::vector<Candidate *>;

/// An edit also changes the kernels that the user did not ask about.
Settings forAllKernels(Settings settings) {
  settings.kernels = settings.headers = settings.excluded = {};
  settings.onlyRecorded = settings.dumpIr = false;
  return settings;
}

/// What a contest leaves in its candidates, as one finding for each.
std::string packResults(const Candidates &candidates) {
  Outcome outcome{.report = {.gpus = {Gpu()}}};
  for (const Candidate *candidate : candidates) {
    Finding &result = outcome.report.findings.emplace_back();
    if (candidate->fix)
      result.fixes = {*candidate->fix};
    if (candidate->rewrite.refusal)
      (candidate->rewrite.isSpare ? result.notes : result.refusals) = {*candidate->rewrite.refusal};
  }
  return pack(outcome);
}

void takeResults(llvm::Expected<std::string> bytes, const Candidates &candidates) {
  llvm::Expected<Outcome> outcome = unpack(std::move(bytes));
  if (!outcome) {
    std::string why = "it could not be checked: " + llvm::toString(outcome.takeError());
    for (Candidate *candidate : candidates)
      candidate->refuse(why);
    return;
  }
  for (auto [candidate, result] : llvm::zip(candidates, outcome->report.findings)) {
    if (!result.fixes.empty())
      candidate->fix = result.fixes.front();
    candidate->rewrite.isSpare = !result.notes.empty();
    for (Note &refusal : llvm::concat<Note>(result.notes, result.refusals))
      candidate->rewrite.refusal = refusal;
  }
}

/// Gives each candidate a fix or a refusal. Each kernel has a process of its own, so that a crash
/// costs only its fixes.
void tryAll(const Candidates &candidates, const Unit &unit, Launchers launchers,
            const Settings &settings, const Outcome &outcome) {
  SourceFiles files(unit.ast.getSourceManager(), unit.ast.getLangOpts());
  EditedText text(unit, launchers);
  Build build;
  std::optional<Builds> builds;
  if (llvm::any_of(outcome.report.kernels, [](auto &it) { return it.code == CodeKind::Machine; })) {
    build = llvm::expectedToOptional(finishBuild(*settings.machineCode)).value_or(Build());
    builds.emplace(candidates, settings.machineCode->source, settings, files.allFiles(), text);
  }
  Trials trials(unit, launchers, text, candidates);
  Version version = versionOf(unit, settings, [&](const FunctionDecl &kernel) {
    return llvm::any_of(candidates, [&](Candidate *it) { return mayChangeCode(*it, kernel); });
  });
  if (builds)
    builds->finish();

  llvm::MapVector<const FunctionDecl *, Candidates> byKernel;
  for (Candidate *candidate : candidates)
    if (!candidate->rewrite.refusal)
      byKernel[patternOf(*candidate->rewrite.kernel)].push_back(candidate);
  auto contests = byKernel.takeVector();
  Incumbent incumbent{version, build, trials, settings, files.mainFile()};
  for (const Unit *launcher : launchers)
    incumbent.launchers.push_back(
        SourceFiles(launcher->ast.getSourceManager(), launcher->ast.getLangOpts()).mainFile());
  runInChildren(
      contests.size(), processesForFile(),
      [&](size_t number) {
        holdContest(contests[number].second, incumbent);
        return packResults(contests[number].second);
      },
      [&](size_t number, llvm::Expected<std::string> bytes) {
        takeResults(std::move(bytes), contests[number].second);
      });
}

void addRefusal(const Candidate &candidate, Finding &finding) {
  Note note = *candidate.rewrite.refusal;
  note.message = "not offered (" + note.message + "): " + candidate.rewrite.action;
  if (note.location.line == 0)
    note.location = finding.location;
  // Each piece of a vector gives the same answer.
  if (llvm::none_of(finding.refusals, [&](const Note &it) { return it.message == note.message; }))
    finding.refusals.push_back(std::move(note));
}

void addResults(const Candidates &own, Finding &finding) {
  // The fastest fix of each kernel, and each slower one that needs less consent.
  std::multimap<double, const Candidate *, std::greater<>> byGain;
  for (const Candidate *candidate : own)
    if (candidate->fix)
      byGain.emplace(candidate->fix->gain.value_or(0), candidate);
  std::vector<const Candidate *> offered;
  for (const Candidate *candidate : llvm::make_second_range(byGain))
    if (llvm::none_of(offered, [&](const Candidate *it) {
          return patternOf(*it->rewrite.kernel) == patternOf(*candidate->rewrite.kernel) &&
                 isAsTrusted(*it->fix, *candidate->fix);
        })) {
      offered.push_back(candidate);
      finding.fixes.push_back(*candidate->fix);
    }
  for (const Candidate *candidate : own)
    if (candidate->rewrite.refusal && (finding.fixes.empty() || !candidate->rewrite.isSpare))
      addRefusal(*candidate, finding);
}

void addFixes(const Unit &unit, Launchers launchers, const Settings &settings,
              llvm::ArrayRef<const FunctionDecl *> kernels, Outcome &outcome) {
  std::vector<Finding> &findings = outcome.report.findings;
  std::deque<Candidate> candidates =
      findCandidates(unit, launchers, settings, kernels, outcome.report);
  Candidates open;
  std::vector<Candidates> ofFinding(findings.size());
  for (Candidate &candidate : candidates) {
    if (!candidate.rewrite.refusal)
      open.push_back(&candidate);
    for (size_t finding : candidate.findings)
      ofFinding[finding].push_back(&candidate);
  }
  if (!open.empty())
    tryAll(open, unit, launchers, forAllKernels(settings), outcome);
  for (auto [finding, own] : llvm::zip(findings, ofFinding))
    addResults(own, finding);
}

} // namespace

void proveFixes(const Unit &unit, const Settings &settings,
                llvm::ArrayRef<const FunctionDecl *> kernels, Outcome &outcome) {
  if (unit.compiler && llvm::any_of(outcome.report.findings, mayHaveRewrites))
    withLaunchers(unit, settings, [&](Launchers launchers) {
      addFixes(unit, launchers, settings, kernels, outcome);
    });
}

} // namespace warplint
