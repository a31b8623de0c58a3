#include "plugin/validate/contest.h"

#include "analysis/report/launch_function.h"
#include "plugin/compare/counterparts.h"
#include "plugin/compare/identity.h"
#include "plugin/compare/results.h"
#include "plugin/validate/worth.h"
#include "support/wording.h"

namespace warplint {
namespace {

using equivalence::Verdict;

/// A kernel that an edit changes.
struct Change {
  const Version::Kernel *before, *after;
  bool launchesDiffer;
};

/// A candidate that pays.
struct Entrant {
  Candidate *candidate;
  Version version;
  std::vector<Change> changes;
  Worth worth;
};

const Problem *newProblem(const Version &before, const Version &after) {
  std::multiset<std::string> known;
  for (const Problem &problem : before.problems)
    known.insert(problem.message);
  for (const Problem &problem : after.problems)
    if (!known.extract(problem.message))
      return &problem;
  return nullptr;
}

bool isLowered(const Version::Kernel &kernel) {
  return kernel.function != nullptr || !kernel.info.skipped.empty();
}

llvm::Expected<std::vector<Change>> changesIn(const Version &after, const Version &before) {
  if (const Problem *problem = newProblem(before, after))
    return llvm::createStringError("it brings an error: " + problem->message);
  if (!llvm::equal(before.kernels, after.kernels,
                   [](auto &a, auto &b) { return a.info.symbol == b.info.symbol; }))
    return llvm::createStringError("it changes which kernels there are");
  std::vector<Change> changes;
  for (auto [old, current] : llvm::zip(before.kernels, after.kernels)) {
    bool launchesDiffer = !areSameLaunches(old.hostLaunches, current.hostLaunches) ||
                          !areSameLaunches(old.possibleLaunches, current.possibleLaunches);
    if (launchesDiffer && (!isLowered(current) || current.hostLaunches.empty()))
      return llvm::createStringError("it disturbs a launch of " +
                                     inQuotes(shortName(old.info.name)));
    if (!old.info.symbol.empty() && isLowered(current) &&
        (launchesDiffer || !haveSameCode(old, current)))
      changes.push_back({&old, &current, launchesDiffer});
  }
  return changes;
}

/// An extent that the host's code was not followed to is an unknown of its own, which an edit
/// leaves as it is. Both kernels would then be run and priced with one grid.
bool hidesItsLaunch(const Change &change) {
  if (change.launchesDiffer)
    return false;
  for (const Launch &launch : change.after->hostLaunches)
    for (const auto &function : launch.background.functions)
      for (symbolic::TermId extent : function->grid)
        if (function->terms[extent].kind == symbolic::Term::Kind::Unknown &&
            function->grid[0] != function->grid[1])
          return true;
  return false;
}

bool hasOpenBlock(const Version::Kernel &kernel) {
  return kernel.possibleLaunches.empty() ||
         llvm::any_of(kernel.possibleLaunches,
                      [](const Launch &it) { return llvm::is_contained(it.block, std::nullopt); });
}

class Contest {
public:
  explicit Contest(const Incumbent &incumbent) : incumbent(incumbent) {}

  void enter(Candidate &candidate) {
    Entrant entrant{&candidate};
    llvm::Error error =
        incumbent.trials.run(candidate, incumbent.settings).moveInto(entrant.version);
    if (!error)
      error = changesIn(entrant.version, incumbent.version).moveInto(entrant.changes);
    if (!error && candidate.editsHostCode && llvm::any_of(entrant.changes, hidesItsLaunch))
      error = llvm::createStringError("the host code cannot be followed to the edited launch");
    if (!error) {
      std::vector<Costs> costs = costsOf(entrant);
      error = worthOf(costs, incumbent.settings.minFixGain).moveInto(entrant.worth);
      candidate.rewrite.isSpare = static_cast<bool>(error);
      for (auto [change, own] : llvm::zip(entrant.changes, costs))
        if (entrant.worth.doubt.empty() && hasOpenBlock(*change.after) && startsInFewerBlocks(own))
          entrant.worth.doubt =
              "it needs more registers than a large block has, and the block's size is not known";
    }
    if (error)
      candidate.refuse(llvm::toString(std::move(error)));
    else
      entrants.push_back(std::move(entrant));
  }

  void decide() {
    std::vector<const Entrant *> ranked;
    ranked.reserve(entrants.size());
    for (const Entrant &entrant : entrants)
      ranked.push_back(&entrant);
    llvm::sort(ranked, [](const Entrant *a, const Entrant *b) {
      return std::pair(b->worth.saved, a) < std::pair(a->worth.saved, b);
    });
    for (const Entrant *entrant : ranked) {
      Candidate &candidate = *entrant->candidate;
      Fix fix = fixOf(*entrant);
      if (llvm::all_of(candidate.findings, [&](size_t it) { return hasBetter(it, fix); }))
        continue;
      if (llvm::Error error = incumbent.trials.checkLaunchers(candidate, incumbent.settings))
        candidate.refuse(llvm::toString(std::move(error)));
      for (const Change &change : entrant->changes)
        if (!candidate.rewrite.refusal)
          run(*entrant, change, fix);
      if (!candidate.rewrite.refusal)
        candidate.fix = std::move(fix);
    }
  }

private:
  std::vector<Costs> costsOf(const Entrant &entrant) {
    const AnalysisOptions &options = incumbent.settings.analysis;
    std::vector<Costs> costs;
    for (const auto &[before, after, launchesDiffer] : entrant.changes) {
      auto [old, isNew] = oldPrices.try_emplace({before, launchesDiffer});
      if (isNew)
        old->second = price(incumbent.version, *before,
                            launchesDiffer ? atSizesOf(before->launches, before->hostLaunches)
                                           : before->launches,
                            incumbent.build, options);
      bool hasMachineCode = old->second.kernel.code == CodeKind::Machine;
      costs.push_back(priceBeside(old->second, entrant.version, *after,
                                  launchesDiffer ? after->hostLaunches : after->launches,
                                  hasMachineCode ? entrant.candidate->build : Build(), options));
    }
    return costs;
  }

  /// As it would be if the results were the same.
  Fix fixOf(const Entrant &entrant) const {
    const Candidate &candidate = *entrant.candidate;
    const Rewrite &rewrite = candidate.rewrite;
    Fix fix{.title = rewrite.action + ": " + entrant.worth.text,
            .edits = rewrite.edits,
            .unsafe = rewrite.unsafe.empty() ? entrant.worth.doubt : rewrite.unsafe,
            .gain = entrant.worth.gain,
            .reorders = rewrite.reorders,
            .editsSharedCode = candidate.editsSharedCode,
            .needsAllLaunches =
                candidate.isLinkable && (candidate.editsHostCode || rewrite.restsOnLaunches),
            .checkedIn = {incumbent.file},
            .newNames = candidate.newNames};
    if (candidate.isLinkable)
      fix.launchedFrom = incumbent.launchers;
    if (fix.unsafe.empty() && fix.needsAllLaunches && !incumbent.settings.otherFiles)
      fix.unsafe = "it changes the launch, and other files may launch the kernel too; "
                   "`warplint -p` rules that out";
    return fix;
  }

  bool hasBetter(size_t finding, const Fix &fix) const {
    return llvm::any_of(entrants, [&](const Entrant &it) {
      const Candidate &other = *it.candidate;
      return other.fix && isAsTrusted(*other.fix, fix) &&
             llvm::is_contained(other.findings, finding);
    });
  }

  /// A fix that is unsafe already needs no verdict, only the search for an objection. Nor is a
  /// kernel that took too long run as long for each of its candidates.
  equivalence::Budget budgetFor(const Fix &fix) const {
    equivalence::Budget budget;
    if (!fix.unsafe.empty())
      budget.most = 2 * budget.usual;
    else if (hasRunOut)
      budget.most /= 8;
    return budget;
  }

  /// The host code's launches decide, for any arguments of the program. Those that the user gives
  /// can only add an objection.
  void run(const Entrant &entrant, const Change &change, Fix &fix) {
    equivalence::Budget budget = budgetFor(fix);
    const auto &[before, after, launchesDiffer] = change;
    auto compare = [&](auto member) {
      return compareResults({incumbent.version, *before, before->*member},
                            {entrant.version, *after, after->*member}, {.budget = budget});
    };
    bool hasHostLaunches = !before->possibleLaunches.empty();
    equivalence::Comparison results = hasHostLaunches ? compare(&Version::Kernel::possibleLaunches)
                                                      : compare(&Version::Kernel::launches);
    auto objects = [](Verdict it) { return it == Verdict::Different || it == Verdict::Hazard; };
    if (hasHostLaunches && !launchesDiffer && !objects(results.verdict) &&
        llvm::any_of(before->launches, [](const Launch &it) {
          return it.origin == LaunchOrigin::CommandLine || it.origin == LaunchOrigin::Configuration;
        }))
      if (equivalence::Comparison given = compare(&Version::Kernel::launches);
          objects(given.verdict))
        results = std::move(given);

    hasRunOut |= results.coverage.steps >= equivalence::Budget().most;
    std::string objection = objectionIn(results).message;
    if (entrant.changes.size() > 1)
      objection += ", in " + inQuotes(shortName(before->info.name));
    if (results.verdict == Verdict::Different)
      entrant.candidate->refuse("it changes the result: " + objection);
    else if (results.verdict == Verdict::Hazard)
      entrant.candidate->refuse("it adds a hazard: " + objection);
    else if (results.verdict == Verdict::Unknown && fix.unsafe.empty())
      fix.unsafe = "its results cannot be checked: " + objection;
    else if (results.oldRace && fix.unsafe.empty())
      fix.unsafe = "the kernel has a race, whose outcome may change: " + results.oldRace->message;
    fix.reorders |= results.verdict == Verdict::Reordered;
  }

  const Incumbent &incumbent;
  std::vector<Entrant> entrants;
  bool hasRunOut = false;
  /// By kernel, and by whether the launches are the host code's alone.
  std::map<std::pair<const Version::Kernel *, bool>, Prices> oldPrices;
};

} // namespace

bool isAsTrusted(const Fix &fix, const Fix &other) {
  return (fix.unsafe.empty() || !other.unsafe.empty()) && (!fix.reorders || other.reorders);
}

void holdContest(llvm::ArrayRef<Candidate *> candidates, const Incumbent &incumbent) {
  Contest contest(incumbent);
  for (Candidate *candidate : candidates)
    contest.enter(*candidate);
  contest.decide();
}

} // namespace warplint
