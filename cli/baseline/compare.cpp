#include "cli/baseline/compare.h"

#include "analysis/report/findings.h"
#include "analysis/report/join.h"
#include "analysis/report/names.h"
#include "cli/baseline/launches.h"
#include "cli/baseline/recount.h"
#include "cli/formats/wording.h"
#include "support/paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

/// How many requests are wasteful follows the size of a launch, so only a clear rise counts.
constexpr double meanTolerance = 1.5;

/// Tells which of a baseline's entries this run has analysed.
class Coverage {
public:
  Coverage(const Outcome &outcome, const BaselineScope &scope) : scope(scope) {
    for (const KernelInfo &kernel : outcome.report.kernels) {
      std::string file = baselinePath(kernel.location.file, scope.folder);
      // A skipped template may be instantiated in a file that this run lacks, so its entries stay.
      (kernel.skipped.empty() ? analysed : skipped).emplace(file, plainName(kernel));
      files.insert(file);
    }
    for (const KernelInfo &kernel : outcome.leftOut)
      skipped.emplace(baselinePath(kernel.location.file, scope.folder), plainName(kernel));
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
  const BaselineAccess *now = nullptr;
};

/// Matches entries by their code where that is unchanged, and the rest from the costliest down.
std::vector<Pair> pairUp(llvm::ArrayRef<BaselineEntry> before, llvm::ArrayRef<BaselineAccess> now) {
  auto rank = [](const BaselineEntry &it) { return std::tuple(it.checks.empty(), -it.cost, &it); };
  std::vector<Pair> pairs;
  for (const BaselineAccess &site : now)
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
  const BaselineEntry &before = *pair.before;
  const BaselineEntry &now = pair.now->entry;
  if (before.cost != 0) {
    if (now.cost > before.cost * costTolerance)
      return worseThan(before.cost, now.cost);
    if (now.mean > before.mean * meanTolerance)
      return worseThan(before.mean, now.mean) + ", on average";
    if (std::string why = launchRegression(before, *pair.now);
        !why.empty() && !before.checks.empty())
      return why;
  }
  // An access that got cheaper may pass to a milder check.
  bool isMilder = !before.checks.empty() && now.cost != 0 && now.cost * costTolerance < before.cost;
  // A partial warp may have kept the same pattern below the threshold: 100 lanes with a stride of 2
  // stay just below it, and 128 reach it.
  isMilder |= before.checks.empty() && before.mean * costTolerance < before.cost &&
              llvm::is_contained({nameOf(Check::Uncoalesced), nameOf(Check::BankConflict)}, check);
  // A split access is an uncoalesced one whose cause is known.
  isMilder |= check == infoOf(Check::SplitAccess).name &&
              llvm::is_contained(before.checks, infoOf(Check::Uncoalesced).name);
  return isMilder || llvm::is_contained(before.checks, check) ? "" : "not in the baseline";
}

/// Two ways of counting one pattern may differ this much, through partial warps alone.
bool isAboutAsReported(const Pair &pair) {
  constexpr double recountTolerance = 1.3;
  return pair.before != nullptr && !pair.before->checks.empty() &&
         pair.now->entry.cost <= pair.before->cost * recountTolerance;
}

std::string improvement(const BaselineKey &key, const Pair &pair) {
  if (pair.before == nullptr || pair.before->checks.empty())
    return "";
  std::string subject =
      key.file + ": " + (key.kernel.empty() ? "" : key.kernel + ": ") + key.access;
  if (pair.now == nullptr)
    return subject + " is gone";
  const BaselineEntry &now = pair.now->entry;
  if (now.cost != 0 && now.cost * costTolerance < pair.before->cost)
    return llvm::formatv("{0} fell from {1} to {2} times the ideal", subject,
                         decimal(pair.before->cost), decimal(now.cost));
  return now.checks.empty() ? subject + " is no longer reported" : "";
}

} // namespace

Comparison applyBaseline(const Baseline &baseline, const BaselineScope &scope, Outcome &outcome) {
  std::vector<Finding> &findings = outcome.report.findings;
  std::map<BaselineKey, std::vector<BaselineAccess>> sites =
      findSites(outcome.report, scope.folder);
  Coverage coverage(outcome, scope);
  for (const BaselineKey &key : llvm::make_first_range(baseline.entries))
    if (!outcome.failed() && coverage.covers(key))
      sites[key];

  Comparison comparison;
  Recount recount(baseline, scope.folder);
  std::vector<std::string> reasons(findings.size());
  std::vector<bool> mayBeRecounted(findings.size());
  for (const auto &[key, now] : sites) {
    auto before = baseline.entries.find(key);
    const std::string &earlier = recount.countingOf(key);
    std::string current = now.empty() ? countingOf(outcome.report) : now.front().entry.counting;
    if (earlier != current)
      comparison.countings.emplace(earlier, current);
    for (const Pair &pair :
         pairUp(before == baseline.entries.end() ? llvm::ArrayRef<BaselineEntry>()
                                                 : llvm::ArrayRef(before->second),
                now)) {
      if (std::string better = improvement(key, pair); !better.empty() && earlier == current)
        comparison.improvements.push_back(better);
      if (pair.now == nullptr || (earlier != current && isAboutAsReported(pair)))
        continue;
      for (unsigned index : pair.now->findings) {
        std::string why = regression(pair, infoOf(findings[index].check).name);
        if (why.empty() || !reasons[index].empty())
          continue;
        if (earlier == current || recount.isSurelyNews(key, *pair.now)) {
          reasons[index] = why;
          standAt(findings[index], pair.now->chain);
        } else {
          mayBeRecounted[index] = true;
        }
      }
    }
  }

  std::vector<Finding> kept;
  for (auto [index, finding] : llvm::enumerate(findings)) {
    std::string &reason = reasons[index];
    if (reason.empty() && mayBeRecounted[index]) {
      reason = "new or worse, but the baseline was counted in another way";
      comparison.excused += std::exchange(finding.severity, Severity::Remark) != Severity::Remark;
    }
    if (!reason.empty())
      finding.notes.push_back({finding.location, reason});
    if (!reason.empty() || finding.check == Check::NotIdeal)
      kept.push_back(std::move(finding));
  }
  sortFindings(kept);
  comparison.known = findings.size() - kept.size();
  findings = std::move(kept);
  return comparison;
}

Baseline updateBaseline(const Baseline &old, const BaselineScope &scope, const Outcome &outcome) {
  Baseline updated{outcome.report.gpus.front().name, countingOf(outcome.report)};
  for (const std::string &file : outcome.files)
    updated.files.insert(baselinePath(file, scope.folder));
  std::set<std::string> seen = updated.files;
  if (old.arch == updated.arch)
    for (const std::string &file : old.files)
      if (llvm::sys::fs::exists(absolutePath(file, scope.folder)))
        updated.files.insert(file);

  for (auto &[key, sites] : findSites(outcome.report, scope.folder)) {
    // The files that this run left out may launch a header's kernel in other ways.
    auto before = old.entries.find(key);
    if (seen != updated.files && !seen.contains(key.file) && before != old.entries.end())
      for (const Pair &pair : pairUp(before->second, sites))
        if (pair.before != nullptr && pair.now != nullptr)
          keepLaunches(*pair.before, sites[pair.now - sites.data()]);
    for (BaselineAccess &site : sites)
      updated.entries[key].push_back(std::move(site.entry));
  }
  Coverage coverage(outcome, scope);
  for (const auto &entry : old.entries)
    if (old.arch == updated.arch && !coverage.covers(entry.first))
      updated.entries.insert(entry);
  return updated;
}

} // namespace warplint
