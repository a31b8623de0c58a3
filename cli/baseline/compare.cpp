#include "cli/baseline/compare.h"

#include "cli/baseline/sites.h"
#include "cli/formats/wording.h"
#include "support/paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

/// Tail warps move a cost by a little when a size changes.
constexpr double tolerance = 1.01;

/// Which of a baseline's entries a run can speak for.
class Coverage {
public:
  Coverage(const Outcome &outcome, const BaselineScope &scope) : scope(scope) {
    for (const KernelInfo &kernel : outcome.report.kernels) {
      std::string file = baselinePath(kernel.location.file, scope.folder);
      // This run may only lack the file that instantiates it.
      (kernel.skipped.empty() ? analysed : skipped).emplace(file, plainName(kernel));
      files.insert(file);
    }
    for (const std::string &file : outcome.files)
      files.insert(baselinePath(file, scope.folder));
  }

  bool covers(const BaselineKey &key) const {
    std::pair kernel(key.file, key.kernel);
    return analysed.contains(kernel) ||
           (!scope.isPartial && files.contains(key.file) && !skipped.contains(kernel)) ||
           !llvm::sys::fs::exists(absolutePath(key.file, scope.folder));
  }

private:
  const BaselineScope &scope;
  std::set<std::string> files;
  std::set<std::pair<std::string, std::string>> analysed;
  std::set<std::pair<std::string, std::string>> skipped;
};

struct Pair {
  const BaselineEntry *before = nullptr;
  const Site *now = nullptr;
};

/// Matches entries by their code where that is unchanged, and the rest from the costliest down.
std::vector<Pair> pairUp(llvm::ArrayRef<BaselineEntry> before, llvm::ArrayRef<Site> now) {
  auto rank = [](const BaselineEntry &it) { return std::tuple(it.checks.empty(), -it.cost, &it); };
  std::vector<Pair> pairs;
  for (const Site &site : now)
    pairs.push_back({nullptr, &site});
  llvm::sort(pairs, [&](Pair a, Pair b) { return rank(a.now->entry) < rank(b.now->entry); });
  std::vector<const BaselineEntry *> left = {llvm::make_pointer_range(before).begin(),
                                             llvm::make_pointer_range(before).end()};
  llvm::sort(left, [&](auto *a, auto *b) { return rank(*a) < rank(*b); });

  for (bool byCode : {true, false})
    for (Pair &pair : pairs) {
      auto match = llvm::find_if(
          left, [&](auto *it) { return !byCode || it->code == pair.now->entry.code; });
      if (pair.before == nullptr && match != left.end()) {
        pair.before = *match;
        left.erase(match);
      }
    }
  for (const BaselineEntry *gone : left)
    pairs.push_back({gone, nullptr});
  return pairs;
}

/// Why a finding of `check` at this site is not covered by the baseline; empty if it is.
std::string regression(const Pair &pair, llvm::StringRef check) {
  if (pair.before == nullptr)
    return "not in the baseline";
  auto worse = [](double before, double now) {
    return llvm::formatv("worse than the baseline: {0} times the ideal, up from {1}", decimal(now),
                         decimal(before));
  };
  const BaselineEntry &before = *pair.before;
  const BaselineEntry &now = pair.now->entry;
  if (before.cost != 0 && now.cost > before.cost * tolerance)
    return worse(before.cost, now.cost);
  for (const auto &[name, old] : before.instantiations) {
    auto found = now.instantiations.find(name);
    double cost = found != now.instantiations.end() ? found->second : 0;
    if (old != 0 && cost > old * tolerance)
      return worse(old, cost).str() + ", in " + name;
  }
  // An access that got cheaper may pass to a milder check.
  bool isMilder = !before.checks.empty() && now.cost != 0 && now.cost * tolerance < before.cost;
  return isMilder || llvm::is_contained(before.checks, check) ? "" : "not in the baseline";
}

std::string improvement(const BaselineKey &key, const Pair &pair) {
  if (pair.before == nullptr || pair.before->checks.empty())
    return "";
  std::string subject =
      key.file + ": " + (key.kernel.empty() ? "" : key.kernel + ": ") + key.access;
  if (pair.now == nullptr)
    return subject + " is gone";
  const BaselineEntry &now = pair.now->entry;
  if (now.cost != 0 && now.cost * tolerance < pair.before->cost)
    return llvm::formatv("{0} fell from {1} to {2} times the ideal", subject,
                         decimal(pair.before->cost), decimal(now.cost));
  return now.checks.empty() ? subject + " is no longer reported" : "";
}

} // namespace

Comparison applyBaseline(const Baseline &baseline, const BaselineScope &scope, Outcome &outcome) {
  std::vector<Finding> &findings = outcome.report.findings;
  std::map<BaselineKey, std::vector<Site>> sites = findSites(outcome.report, scope.folder);
  Coverage coverage(outcome, scope);
  for (const BaselineKey &key : llvm::make_first_range(baseline.entries))
    if (!outcome.failed() && coverage.covers(key))
      sites[key];

  Comparison comparison;
  std::vector<std::string> reasons(findings.size());
  for (const auto &[key, now] : sites) {
    auto before = baseline.entries.find(key);
    for (const Pair &pair :
         pairUp(before == baseline.entries.end() ? llvm::ArrayRef<BaselineEntry>()
                                                 : llvm::ArrayRef(before->second),
                now)) {
      if (std::string better = improvement(key, pair); !better.empty())
        comparison.improvements.push_back(better);
      if (pair.now != nullptr)
        for (unsigned index : pair.now->findings)
          if (reasons[index].empty())
            reasons[index] = regression(pair, infoOf(findings[index].check).name);
    }
  }

  std::vector<Finding> kept;
  for (auto [finding, reason] : llvm::zip(findings, reasons)) {
    if (!reason.empty())
      finding.notes.push_back({finding.location, reason});
    if (!reason.empty() || finding.check == Check::NotIdeal)
      kept.push_back(std::move(finding));
  }
  comparison.known = findings.size() - kept.size();
  findings = std::move(kept);
  return comparison;
}

Baseline updateBaseline(const Baseline &old, const BaselineScope &scope, const Outcome &outcome) {
  Baseline updated{outcome.report.gpus.front().name};
  for (auto &[key, sites] : findSites(outcome.report, scope.folder))
    for (Site &site : sites)
      updated.entries[key].push_back(std::move(site.entry));
  Coverage coverage(outcome, scope);
  for (const auto &entry : old.entries)
    if (old.arch == updated.arch && !coverage.covers(entry.first))
      updated.entries.insert(entry);
  return updated;
}

} // namespace warplint
