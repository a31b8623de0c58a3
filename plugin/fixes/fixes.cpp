#include "plugin/fixes/fixes.h"

#include "plugin/fixes/proposal.h"
#include "plugin/fixes/trial.h"
#include "plugin/fixes/verdict.h"
#include "plugin/lower/kernels.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace warplint {
namespace {

/// For one file. The most wasteful findings come first.
constexpr size_t maxTrials = 32;

struct Candidate {
  Proposal proposal;
  Space space;
  /// The symbols of the kernels that it must help.
  std::set<std::string> targets;
  std::set<Finding *> findings;
};

std::optional<Proposal> propose(const Subject &subject, const Repair &repair) {
  switch (repair.kind) {
  case Repair::Kind::PadSharedArray:
    return proposePadding(subject, repair);
  case Repair::Kind::AlignStruct:
    return proposeAlignment(subject, repair);
  case Repair::Kind::SwapAxes:
    return proposeSwappedAxes(subject);
  case Repair::Kind::VectorAccess:
  case Repair::Kind::SwizzleSharedArray:
    break;
  }
  return std::nullopt;
}

bool haveSameEdits(const Proposal &first, const Proposal &second) {
  return llvm::equal(first.edits, second.edits, [](const Edit &a, const Edit &b) {
    return a.range == b.range && a.text == b.text;
  });
}

/// One of each kernel text among the finding's accesses, as an index into the report's kernels.
std::vector<unsigned> kernelsOf(const Finding &finding, const Report &report,
                                llvm::ArrayRef<const FunctionDecl *> kernels) {
  std::vector<unsigned> indices;
  for (unsigned access : finding.accesses) {
    unsigned index = report.launches[report.accesses[access].launch].kernel;
    if (llvm::none_of(indices,
                      [&](unsigned other) { return isSameText(*kernels[other], *kernels[index]); }))
      indices.push_back(index);
  }
  return indices;
}

std::vector<Candidate>
findCandidates(const Unit &unit, llvm::ArrayRef<const FunctionDecl *> kernels, Report &report) {
  SourceFiles files(unit.ast.getSourceManager(), unit.ast.getLangOpts());
  // An edit changes the kernels that the settings leave out, too.
  std::vector<const FunctionDecl *> allKernels = findFunctions(unit.ast).kernels;
  std::vector<Candidate> candidates;
  for (Finding &finding : report.findings) {
    if (finding.repairs.empty())
      continue;
    for (unsigned index : kernelsOf(finding, report, kernels)) {
      Subject subject{unit.ast, files, *kernels[index], allKernels};
      std::set<std::string> family;
      for (const LaunchInfo &launch : report.launches)
        if (isSameText(*kernels[launch.kernel], subject.kernel)) {
          subject.launches.push_back(launch.launch);
          family.insert(report.kernels[launch.kernel].symbol);
        }
      for (const Repair &repair : finding.repairs) {
        std::optional<Proposal> proposal = propose(subject, repair);
        if (!proposal)
          continue;
        auto same = llvm::find_if(candidates, [&](const Candidate &candidate) {
          return haveSameEdits(candidate.proposal, *proposal);
        });
        if (same == candidates.end() && candidates.size() == maxTrials)
          return candidates;
        if (same == candidates.end())
          same = candidates.insert(
              same, {std::move(*proposal), report.accesses[finding.accesses.front()].space});
        same->targets.insert(family.begin(), family.end());
        same->findings.insert(&finding);
      }
    }
  }
  return candidates;
}

} // namespace

void proveFixes(const Unit &unit, const Settings &settings,
                llvm::ArrayRef<const FunctionDecl *> kernels, Outcome &outcome) {
  if (!unit.compiler || llvm::all_of(outcome.report.findings, [](const Finding &finding) {
        return finding.repairs.empty();
      }))
    return;
  std::vector<Candidate> candidates = findCandidates(unit, kernels, outcome.report);
  Trials trials(unit, candidates.size());
  for (const Candidate &candidate : candidates) {
    const Proposal &proposal = candidate.proposal;
    Settings again = settings;
    again.dumpIr = false;
    if (!proposal.affectsAllKernels)
      again.kernels.assign(candidate.targets.begin(), candidate.targets.end());
    std::optional<Outcome> after = trials.run(proposal.edits, again);
    if (!after)
      continue;
    if (std::optional<std::string> gain =
            judge(outcome, *after, candidate.targets, candidate.space))
      for (Finding *finding : candidate.findings)
        finding->fixes.push_back({proposal.action + ": " + *gain, proposal.edits, proposal.unsafe});
  }
}

} // namespace warplint
