#include "plugin/validate/fixes.h"

#include "plugin/examine/examine.h"
#include "plugin/parse/preamble.h"
#include "plugin/rewrite/rewrite.h"
#include "plugin/rewrite/subject.h"
#include "plugin/validate/trial.h"
#include "plugin/validate/verdict.h"

#include <deque>

using namespace clang;

namespace warplint {
namespace {

/// For one file. The most wasteful findings come first.
constexpr size_t maxTrials = 32;

struct Candidate {
  Rewrite proposal;
  Space space;
  /// The symbols of the kernels that it must help.
  std::set<std::string> targets;
  /// With its gain in the title, once a trial has shown that.
  std::optional<Fix> fix;
};

Parse parseOf(const Unit &unit) {
  Parse parse = repeatOf(*unit.compiler);
  return hasPreamble(parse) ? withoutPreamble(parse) : parse;
}

llvm::Expected<std::string> gainOf(const Candidate &candidate, Trials &trials, Settings settings,
                                   const Outcome &before) {
  if (!candidate.proposal.affectsAllKernels)
    settings.kernels.assign(candidate.targets.begin(), candidate.targets.end());
  llvm::Expected<Outcome> after = trials.run(candidate.proposal.edits, settings);
  if (!after)
    return after.takeError();
  return judge(before, *after, candidate.targets, candidate.space);
}

/// Gives each candidate a fix or a refusal.
void tryAll(std::deque<Candidate> &candidates, const Unit &unit, Settings settings,
            const Outcome &outcome) {
  size_t expected = llvm::count_if(candidates, [](auto &it) { return !it.proposal.refusal; });
  if (expected == 0)
    return;
  // A trial starts no compiler, so it counts from source, and is compared with counts from source.
  settings.dumpIr = false;
  settings.analysis.code = CodeChoice::Source;
  settings.machineCode = nullptr;
  std::optional<Outcome> fromSource;
  if (llvm::any_of(outcome.report.kernels, [](auto &it) { return it.code != CodeKind::Source; }))
    fromSource = examine(unit, settings).outcome;

  Trials trials(unit, expected);
  size_t tried = 0;
  for (Candidate &candidate : candidates) {
    Rewrite &proposal = candidate.proposal;
    if (proposal.refusal)
      continue;
    llvm::Expected<std::string> gain =
        ++tried > maxTrials
            ? llvm::createStringError("only " + llvm::Twine(maxTrials) +
                                      " edits are tried for a file; pick kernels with --kernel")
            : gainOf(candidate, trials, settings, fromSource ? *fromSource : outcome);
    if (gain)
      candidate.fix = Fix{proposal.action + ": " + *gain, proposal.edits, proposal.unsafe};
    else
      proposal.refusal = Note{{}, llvm::toString(gain.takeError())};
  }
}

void addResult(const Candidate &candidate, Finding &finding) {
  if (candidate.fix)
    return finding.fixes.push_back(*candidate.fix);
  Note note = candidate.proposal.refusal.value_or(Note());
  note.message = "not offered (" + note.message + "): " + candidate.proposal.action;
  if (note.location.line == 0)
    note.location = finding.location;
  // Each piece of a vector gives the same answer.
  if (llvm::none_of(finding.refusals, [&](const Note &it) { return it.message == note.message; }))
    finding.refusals.push_back(std::move(note));
}

} // namespace

void proveFixes(const Unit &unit, const Settings &settings,
                llvm::ArrayRef<const FunctionDecl *> kernels, Outcome &outcome) {
  std::vector<Finding> &findings = outcome.report.findings;
  if (!unit.compiler || llvm::none_of(findings, mayHaveRewrites))
    return;
  const Report &report = outcome.report;
  Subject subject(unit, parseOf(unit));
  std::deque<Candidate> all;
  std::vector<llvm::SetVector<Candidate *>> candidates(findings.size());
  for (auto [finding, own] : llvm::zip(findings, candidates))
    for (const Rewrite &rewrite : rewritesFor(finding, report, kernels, subject)) {
      auto same = llvm::find_if(all, [&](auto &it) { return isSame(it.proposal, rewrite); });
      Candidate &candidate =
          same != all.end() ? *same
                            : all.emplace_back(rewrite, report.accesses[finding.accesses[0]].space);
      for (const LaunchInfo &launch : report.launches)
        if (launch.kernel < kernels.size() && isSameText(*kernels[launch.kernel], *rewrite.kernel))
          candidate.targets.insert(report.kernels[launch.kernel].symbol);
      own.insert(&candidate);
    }
  tryAll(all, unit, settings, outcome);
  for (auto [finding, own] : llvm::zip(findings, candidates))
    for (const Candidate *candidate : own)
      addResult(*candidate, finding);
}

} // namespace warplint
