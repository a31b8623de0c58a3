#include "plugin/validate/fixes.h"

#include "plugin/examine/examine.h"
#include "plugin/lower/library_kernels.h"
#include "plugin/parse/preamble.h"
#include "plugin/rewrite/proposal.h"
#include "plugin/validate/trial.h"
#include "plugin/validate/verdict.h"

#include <deque>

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
  /// With its gain in the title, once a trial has shown that.
  std::optional<Fix> fix;
};

bool isSame(const Proposal &first, const Proposal &second) {
  return !first.refusal && llvm::equal(first.edits, second.edits, [](const Edit &a, const Edit &b) {
    return a.range == b.range && a.text == b.text;
  });
}

/// The padding of a flat array is advice without a repair, as its indices would need rewriting.
bool mayLackSwizzle(const Finding &finding) {
  return finding.check == Check::BankConflict && finding.repairs.empty() &&
         !finding.accesses.empty();
}

/// In elements; 0 if it is not known.
unsigned laneStrideOf(const Access &access) {
  const std::optional<Request> &request = access.typical;
  return request && request->isActive(0) && request->isActive(1) && access.bytes != 0
             ? llvm::AbsoluteDifference(request->address[0], request->address[1]) / access.bytes
             : 0;
}

/// Makes the proposals of findings, each once.
class Proposer {
public:
  Proposer(const Unit &unit, llvm::ArrayRef<const FunctionDecl *> kernels, const Report &report)
      : subject(unit, parseOf(unit)), kernels(kernels), report(report) {}

  llvm::SetVector<Candidate *> candidatesFor(const Finding &finding) {
    using enum Repair::Kind;
    llvm::SetVector<Candidate *> found;
    bool hasSwizzle =
        llvm::any_of(finding.repairs, [](auto &it) { return it.kind == SwizzleSharedArray; });
    for (const Repair &repair : finding.repairs)
      for (unsigned index : finding.accesses) {
        const Access &access = report.accesses[index];
        if (repair.kind == VectorAccess && access.array != repair.subject)
          continue;
        if (!hasSource(access))
          continue;
        Candidate *candidate = candidateFor(repair, access);
        found.insert(candidate);
        // A swizzle needs no more memory.
        if (candidate->proposal.lacksRoom && !hasSwizzle)
          found.insert(candidateFor({SwizzleSharedArray, repair.subject}, access));
      }
    if (mayLackSwizzle(finding) && hasSource(report.accesses[finding.accesses.front()])) {
      const Access &access = report.accesses[finding.accesses.front()];
      found.insert(candidateFor(
          {.kind = SwizzleSharedArray, .subject = access.array, .rowLength = laneStrideOf(access)},
          access));
    }
    return found;
  }

  std::deque<Candidate> candidates;

private:
  static Parse parseOf(const Unit &unit) {
    Parse parse = repeatOf(*unit.compiler);
    return hasPreamble(parse) ? withoutPreamble(parse) : parse;
  }

  /// Kernels that only the machine code has come after the others.
  bool hasSource(const Access &access) const {
    return report.launches[access.launch].kernel < kernels.size();
  }

  Candidate *candidateFor(const Repair &repair, const Access &access) {
    const FunctionDecl &kernel = *kernels[report.launches[access.launch].kernel];
    const FunctionDecl *pattern = kernel.getTemplateInstantiationPattern();
    Candidate *&candidate =
        made[{pattern ? pattern : &kernel,
              repair.kind,
              repair.subject,
              {repair.amount, repair.rowLength, repair.rowsPerStep, repair.period},
              repair.kind == Repair::Kind::VectorAccess ? access.location : Location()}];
    if (!candidate)
      candidate = &add(propose(kernel, repair, access.location), kernel, access.space);
    return candidate;
  }

  Proposal propose(const FunctionDecl &kernel, const Repair &repair, const Location &place) {
    if (isInLibrary(kernel))
      return {.action = "edit the kernel", .refusal = Note{{}, "it belongs to a library"}};
    switch (repair.kind) {
    case Repair::Kind::PadSharedArray:
      return proposePadding(subject, kernel, repair);
    case Repair::Kind::AlignStruct:
      return proposeAlignment(subject, kernel, repair);
    case Repair::Kind::SwapAxes:
      return proposeSwappedAxes(subject, kernel);
    case Repair::Kind::VectorAccess:
      return proposeVector(subject, kernel, repair, place);
    case Repair::Kind::SwizzleSharedArray:
      return proposeSwizzle(subject, kernel, repair);
    }
    llvm_unreachable("every kind is handled");
  }

  Candidate &add(Proposal proposal, const FunctionDecl &kernel, Space space) {
    auto same = llvm::find_if(candidates, [&](auto &it) { return isSame(it.proposal, proposal); });
    Candidate &candidate =
        same != candidates.end() ? *same : candidates.emplace_back(std::move(proposal), space);
    for (const LaunchInfo &launch : report.launches)
      if (launch.kernel < kernels.size() && isSameText(*kernels[launch.kernel], kernel))
        candidate.targets.insert(report.kernels[launch.kernel].symbol);
    return candidate;
  }

  using Key = std::tuple<const FunctionDecl *, Repair::Kind, std::string, std::array<unsigned, 4>,
                         Location>;

  Subject subject;
  llvm::ArrayRef<const FunctionDecl *> kernels;
  const Report &report;
  std::map<Key, Candidate *> made;
};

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
    Proposal &proposal = candidate.proposal;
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
  if (!unit.compiler || llvm::all_of(findings, [](const Finding &it) {
        return it.repairs.empty() && !mayLackSwizzle(it);
      }))
    return;
  Proposer proposer(unit, kernels, outcome.report);
  std::vector<llvm::SetVector<Candidate *>> candidates;
  candidates.reserve(findings.size());
  for (const Finding &finding : findings)
    candidates.push_back(proposer.candidatesFor(finding));
  tryAll(proposer.candidates, unit, settings, outcome);
  for (auto [finding, own] : llvm::zip(findings, candidates))
    for (const Candidate *candidate : own)
      addResult(*candidate, finding);
}

} // namespace warplint
