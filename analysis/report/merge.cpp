#include "analysis/report/merge.h"

#include "analysis/report/json.h"
#include "analysis/report/packed.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>
#include <tuple>

namespace warplint {
namespace {

using KernelKey = std::tuple<Location, std::string, std::string, std::string>;

KernelKey keyOf(const KernelInfo &kernel) {
  return {kernel.location, kernel.name, kernel.symbol, kernel.skipped};
}

/// A launch with its accesses: the unit that is kept or dropped as a repeat.
struct Run {
  LaunchInfo info;
  std::vector<Access> accesses;
  /// Of its first access in the merged report.
  unsigned firstIndex = 0;
};

/// The kernel, the launch's place, and all the rest as bytes. Macros can give one kernel other
/// accesses in another file.
using RunKey = std::tuple<KernelKey, std::optional<Location>, std::string>;

/// An access, by its run and its position in it.
using AccessId = std::pair<const Run *, unsigned>;

struct Site {
  Finding worst;
  std::set<AccessId> accesses;
};

/// One place can hold several findings of a check, as a macro does. The first of their arrays
/// tells them apart, and is still the first after a merge.
using SiteKey = std::tuple<Location, Check, std::pair<std::string, Op>>;

SiteKey keyOf(const Finding &finding, const Report &report) {
  std::set<std::pair<std::string, Op>> subjects;
  for (unsigned index : finding.accesses)
    subjects.emplace(report.accesses[index].array, report.accesses[index].op);
  return {finding.location, finding.check,
          subjects.empty() ? std::pair(finding.message, Op::Load) : *subjects.begin()};
}

bool isWorse(const Finding &a, const Finding &b) {
  auto rank = [](Finding finding) {
    std::vector<Fix> fixes = std::exchange(finding.fixes, {});
    return std::tuple(finding.severity, finding.waste, pack(finding),
                      pack(Finding{.fixes = std::move(fixes)}));
  };
  return rank(a) > rank(b);
}

class Merger {
public:
  void add(const Outcome &outcome) {
    const Report &report = outcome.report;
    files.insert(outcome.files.begin(), outcome.files.end());
    problems.insert(outcome.problems.begin(), outcome.problems.end());
    for (const KernelInfo &kernel : report.kernels) {
      kernels.try_emplace(keyOf(kernel), kernel);
      if (!kernel.symbol.empty())
        instantiated.insert(kernel.location);
    }
    std::vector<AccessId> ids = addRuns(report);
    for (Finding finding : report.findings) {
      auto [entry, isNew] = sites.try_emplace(keyOf(finding, report));
      for (unsigned index : std::exchange(finding.accesses, {}))
        entry->second.accesses.insert(ids[index]);
      if (isNew || isWorse(finding, entry->second.worst))
        entry->second.worst = std::move(finding);
    }
  }

  void finish(Outcome &merged) {
    Report &report = merged.report;
    merged.files.assign(files.begin(), files.end());
    merged.problems.assign(problems.begin(), problems.end());
    std::map<KernelKey, unsigned> kernelIndex;
    for (const auto &[key, kernel] : kernels)
      if (!kernel.symbol.empty() || !isInstantiatedElsewhere(kernel.location, kernel.skipped)) {
        kernelIndex[key] = report.kernels.size();
        report.kernels.push_back(kernel);
      }
    for (auto &[key, run] : runs) {
      run.firstIndex = report.accesses.size();
      for (Access &access : run.accesses) {
        access.launch = report.launches.size();
        report.accesses.push_back(std::move(access));
      }
      run.info.kernel = kernelIndex[std::get<KernelKey>(key)];
      report.launches.push_back(std::move(run.info));
    }
    for (auto &[key, site] : sites) {
      for (auto [run, position] : site.accesses)
        site.worst.accesses.push_back(run->firstIndex + position);
      llvm::sort(site.worst.accesses);
      if (!isInstantiatedElsewhere(site.worst.location, site.worst.message))
        report.findings.push_back(std::move(site.worst));
    }
    rankFindings(report.findings);
  }

private:
  bool isInstantiatedElsewhere(const Location &kernel, llvm::StringRef complaint) const {
    return complaint.contains(neverInstantiated) && instantiated.contains(kernel);
  }

  std::vector<AccessId> addRuns(const Report &report) {
    std::vector<std::vector<unsigned>> members(report.launches.size());
    for (auto [index, access] : llvm::enumerate(report.accesses))
      members[access.launch].push_back(index);
    std::vector<AccessId> ids(report.accesses.size());
    for (auto [info, indices] : llvm::zip(report.launches, members)) {
      Run run{info};
      run.info.kernel = 0;
      for (unsigned index : indices)
        run.accesses.emplace_back(report.accesses[index]).launch = 0;
      RunKey key{keyOf(report.kernels[info.kernel]), info.launch.location,
                 toJson(run.info) + pack(run.accesses)};
      const Run &kept = runs.try_emplace(std::move(key), std::move(run)).first->second;
      for (auto [position, index] : llvm::enumerate(indices))
        ids[index] = {&kept, position};
    }
    return ids;
  }

  std::set<std::string> files;
  std::set<Problem> problems;
  std::map<KernelKey, KernelInfo> kernels;
  std::set<Location> instantiated;
  std::map<RunKey, Run> runs;
  std::map<SiteKey, Site> sites;
};

} // namespace

Outcome merge(llvm::ArrayRef<Outcome> outcomes) {
  Outcome merged{.report = {.gpus = outcomes.front().report.gpus, .compiler = Compiler::Clang}};
  Merger merger;
  for (const Outcome &outcome : outcomes) {
    merger.add(outcome);
    merged.report.compiler = std::min(merged.report.compiler, outcome.report.compiler);
  }
  merger.finish(merged);
  return merged;
}

} // namespace warplint
