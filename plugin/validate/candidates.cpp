#include "plugin/validate/candidates.h"

#include "plugin/parse/preamble.h"
#include "plugin/rewrite/subject.h"
#include "plugin/validate/apply.h"
#include "plugin/validate/edited_text.h"
#include "plugin/validate/format.h"
#include "plugin/validate/trial.h"
#include "support/paths.h"
#include "support/wording.h"

#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetOperations.h>

using namespace clang;

namespace warplint {
namespace {

/// For one file. Each costs a parse.
constexpr size_t mostTrials = 128;

Parse parseOf(const Unit &unit) {
  Parse parse = repeatOf(*unit.compiler);
  return hasPreamble(parse) ? withoutPreamble(parse) : parse;
}

/// What the report tells of the kernels that have a finding, before any trial.
struct Outlook {
  Outlook(const Finding &finding, const Report &report) {
    constexpr double noticeable = 1.03;
    mayGainFromAccesses =
        finding.gainCondition.empty() && finding.gain.value_or(noticeable) >= noticeable;
    for (unsigned index : finding.accesses) {
      const Access &access = report.accesses[index];
      const std::optional<LaunchCost> &cost = report.launches[access.launch].cost;
      hasPrice |= cost || !access.totals.empty();
      mayGainFromAccesses |= !cost || static_cast<double>(cost->nanoseconds) >=
                                          noticeable * static_cast<double>(cost->idealNanoseconds);
    }
  }

  bool hasPrice = false;
  /// If not, they would be no faster with every finding cured. More threads may still help.
  bool mayGainFromAccesses = false;
};

class Finder {
public:
  Finder(const Unit &unit, Launchers launchers, const Settings &settings)
      : subject(unit, parseOf(unit)), text(unit, launchers), settings(settings) {
    subject.hasDatabase = settings.otherFiles != nullptr;
    for (const Unit *launcher : launchers)
      subject.launchers.push_back(&others.emplace_back(*launcher, parseOf(*launcher)));
  }

  void add(Rewrite rewrite, size_t finding) {
    auto same = llvm::find_if(candidates, [&](auto &it) { return isSame(it.rewrite, rewrite); });
    Candidate &candidate = same != candidates.end() ? *same : admit(std::move(rewrite));
    if (!llvm::is_contained(candidate.findings, finding))
      candidate.findings.push_back(finding);
  }

  /// Spares the compile and the parse of each candidate that cannot win.
  void dropHopeless(const Report &report) {
    for (Candidate &each : candidates) {
      bool hasPrice = false;
      bool mayGain = each.editsHostCode || each.rewrite.restsOnLaunches ||
                     settings.minFixGain < Settings().minFixGain;
      for (size_t finding : each.findings) {
        Outlook outlook(report.findings[finding], report);
        hasPrice |= outlook.hasPrice;
        mayGain |= outlook.mayGainFromAccesses;
      }
      if (each.rewrite.refusal || (hasPrice && mayGain))
        continue;
      each.rewrite.isSpare = true;
      each.refuse(hasPrice ? "it gains too little: ideal accesses would save no time"
                           : "the kernel cannot be priced");
    }
  }

  void addCombinations() {
    llvm::MapVector<const FunctionDecl *, std::vector<const Candidate *>> byKernel;
    for (const Candidate &each : candidates)
      if (const Rewrite &rewrite = each.rewrite; !rewrite.refusal && rewrite.unsafe.empty() &&
                                                 !each.editsHostCode && !each.editsSharedCode)
        byKernel[patternOf(*rewrite.kernel)].push_back(&each);
    for (const auto &[kernel, own] : byKernel)
      combine(own);
  }

  std::deque<Candidate> finish() {
    for (Candidate &candidate : candidates) {
      std::vector<Edit> formatted;
      for (const auto &[file, edits] : byFile(candidate.rewrite.edits))
        llvm::append_range(
            formatted,
            inUsersStyle(edits, file, text.of(file),
                         subject.unit.compiler->getFileManager().getVirtualFileSystem()));
      candidate.rewrite.edits = std::move(formatted);
    }
    return std::move(candidates);
  }

  Subject subject;

private:
  Candidate &admit(Rewrite rewrite) {
    Candidate &candidate = candidates.emplace_back(Candidate{std::move(rewrite)});
    if (candidate.rewrite.refusal)
      return candidate;
    for (const auto &[file, edits] : byFile(candidate.rewrite.edits))
      if (isExcluded(file, settings.excluded))
        candidate.refuse("the configuration excludes a file that it edits", edits.front().range);
      else if (llvm::Error error = applyEdits(text.of(file), edits).takeError())
        candidate.refuse(llvm::toString(std::move(error)));
    if (!candidate.rewrite.refusal && ++admitted > mostTrials)
      candidate.refuse("only " + std::to_string(mostTrials) +
                       " edits are tried for a file; pick kernels with --kernel");
    if (candidate.rewrite.refusal)
      return candidate;
    candidate.build.scope = "warplint_copy" + std::to_string(admitted);
    std::vector<const FunctionDecl *> instances;
    for (const FunctionDecl *kernel : subject.kernels)
      if (isSameText(*kernel, *candidate.rewrite.kernel))
        instances.push_back(kernel);
    candidate.isLinkable = subject.isLinkable(*candidate.rewrite.kernel);
    text.locate(candidate, instances);
    return candidate;
  }

  /// Takes the first candidate of each finding that gets in the way of none before it.
  void combine(llvm::ArrayRef<const Candidate *> own) {
    Rewrite all{.kernel = own.front()->rewrite.kernel};
    std::set<size_t> cured;
    std::set<std::string> names;
    std::vector<std::string> actions;
    for (const Candidate *each : own) {
      const Rewrite &rewrite = each->rewrite;
      std::vector<Edit> edits = all.edits;
      llvm::append_range(edits, rewrite.edits);
      std::set<std::string> added = text.newNamesIn(rewrite.edits);
      // A rewrite that moves work between threads has reasoned about the whole kernel as it is.
      if (rewrite.reorders || rewrite.restsOnLaunches || overlap(all.edits, rewrite.edits) ||
          llvm::all_of(each->findings, [&](size_t it) { return cured.contains(it); }) ||
          llvm::set_intersects(names, added))
        continue;
      all.edits = std::move(edits);
      actions.push_back(rewrite.action);
      names.merge(added);
      cured.insert(each->findings.begin(), each->findings.end());
    }
    if (actions.size() < 2)
      return;
    all.action = listed(actions);
    llvm::sort(all.edits, [](const Edit &a, const Edit &b) { return a.range < b.range; });
    for (size_t finding : cured)
      add(all, finding);
  }

  std::deque<Subject> others;
  EditedText text;
  const Settings &settings;
  std::deque<Candidate> candidates;
  size_t admitted = 0;
};

} // namespace

std::deque<Candidate> findCandidates(const Unit &unit, Launchers launchers,
                                     const Settings &settings,
                                     llvm::ArrayRef<const FunctionDecl *> kernels,
                                     const Report &report) {
  Finder finder(unit, launchers, settings);
  for (auto [number, finding] : llvm::enumerate(report.findings))
    for (Rewrite &rewrite : rewritesFor(finding, report, kernels, finder.subject))
      finder.add(std::move(rewrite), number);
  finder.dropHopeless(report);
  finder.addCombinations();
  return finder.finish();
}

} // namespace warplint
