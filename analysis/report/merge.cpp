#include "analysis/report/merge.h"

#include "analysis/report/agreement.h"
#include "analysis/report/findings.h"
#include "analysis/report/gpus.h"
#include "analysis/report/json.h"
#include "analysis/report/packed.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>
#include <tuple>

namespace warplint {
namespace {

using KernelKey = std::tuple<Location, std::string, std::string, std::string, CodeKind, LoadCache>;

KernelKey keyOf(const KernelInfo &kernel) {
  return {kernel.location, kernel.name, kernel.symbol,
          kernel.skipped,  kernel.code, kernel.loadCache};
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

/// A finding whose accesses have no indices in the merged report yet.
struct Pending {
  Finding finding;
  std::vector<AccessId> accesses;
};

/// One place can hold several findings of a check, as a macro does. The first of their arrays
/// tells them apart, and is still the first after a merge. Without a line, the message does.
using FindingKey = std::tuple<Location, Check, std::pair<std::string, Op>>;

FindingKey keyOf(const Finding &finding, const Report &report) {
  std::set<std::pair<std::string, Op>> subjects;
  for (unsigned index : finding.accesses)
    subjects.emplace(report.accesses[index].array, report.accesses[index].op);
  return {finding.location, finding.check,
          subjects.empty() || finding.location.line == 0 ? std::pair(finding.message, Op::Load)
                                                         : *subjects.begin()};
}

/// The highest finding of a place gives the merged one its words. A rank rests on the costliest
/// launch and access, and not on sums, so that it does not matter how the files were sharded.
auto rankOf(const Pending &pending) {
  std::pair<uint64_t, uint64_t> costliest;
  for (auto [run, position] : pending.accesses) {
    const Access &access = run->accesses[position];
    const Counts &counts = access.totals.empty() ? access.worst : access.totals[0];
    costliest = std::max(costliest, {run->info.cost ? run->info.cost->savedNanoseconds() : 0,
                                     counts.sectors + counts.wavefronts -
                                         std::min(counts.sectors + counts.wavefronts,
                                                  counts.idealSectors + counts.idealWavefronts)});
  }
  Finding words = pending.finding;
  words.savedNanoseconds = words.waste = 0;
  std::vector<Fix> fixes = std::exchange(words.fixes, {});
  return std::tuple(words.severity, costliest, pack(words),
                    pack(Finding{.fixes = std::move(fixes)}));
}

/// The sum of a figure that each of `alike` has for all its launches. A launch in a header may be
/// that of several files, and counts once: it takes an equal share of its finding's figure.
uint64_t sumOver(llvm::ArrayRef<Pending> alike, uint64_t Finding::*figure) {
  std::map<const Run *, double> shares;
  uint64_t largest = 0;
  for (const auto &[finding, accesses] : alike) {
    std::set<const Run *> runs;
    for (const AccessId &access : accesses)
      runs.insert(access.first);
    for (const Run *run : runs)
      shares[run] = std::max(shares[run], static_cast<double>(finding.*figure) /
                                              static_cast<double>(runs.size()));
    largest = std::max(largest, finding.*figure);
  }
  double sum = 0;
  for (double share : llvm::make_second_range(shares))
    sum += share;
  return std::max(largest, wholeNumber(sum));
}

class Merger {
public:
  void add(const Outcome &outcome) {
    const Report &report = outcome.report;
    files.insert(outcome.files.begin(), outcome.files.end());
    notices.insert(outcome.notices.begin(), outcome.notices.end());
    problems.insert(outcome.problems.begin(), outcome.problems.end());
    std::vector<KernelKey> keys;
    for (KernelInfo kernel : report.kernels) {
      for (const Gpu &gpu : report.gpus)
        if (followsFlags(gpu) && gpu.loadCache != LoadCache::Default && kernel.skipped.empty())
          kernel.loadCache = gpu.loadCache;
      kernels.try_emplace(keys.emplace_back(keyOf(kernel)), kernel);
      if (!kernel.symbol.empty())
        instantiated.insert(kernel.location);
    }
    for (const KernelInfo &kernel : outcome.leftOut) {
      leftOut.try_emplace(keyOf(kernel), kernel);
      if (!kernel.symbol.empty())
        instantiatedAside.insert(kernel.location);
    }
    std::vector<AccessId> ids = addRuns(report, keys);
    for (Finding finding : report.findings) {
      Pending &entry = findings[keyOf(finding, report)].emplace_back();
      for (unsigned index : std::exchange(finding.accesses, {}))
        entry.accesses.push_back(ids[index]);
      entry.finding = std::move(finding);
    }
  }

  void finish(Outcome &merged) {
    Report &report = merged.report;
    merged.files.assign(files.begin(), files.end());
    merged.notices.assign(notices.begin(), notices.end());
    merged.problems.assign(problems.begin(), problems.end());
    std::map<KernelKey, unsigned> kernelIndex;
    // The templates that one file leaves without an instantiation, and another does not.
    std::set<Location> superseded;
    for (const auto &[key, kernel] : kernels)
      if (kernel.symbol.empty() && instantiated.contains(kernel.location)) {
        superseded.insert(kernel.location);
      } else {
        kernelIndex[key] = report.kernels.size();
        report.kernels.push_back(kernel);
      }
    std::set<std::pair<Location, std::string>> counted;
    for (const KernelInfo &kernel : report.kernels)
      counted.emplace(kernel.location, kernel.symbol);
    for (const auto &[key, kernel] : leftOut)
      if ((!kernel.symbol.empty() || !(instantiated.contains(kernel.location) ||
                                       instantiatedAside.contains(kernel.location))) &&
          counted.emplace(kernel.location, kernel.symbol).second)
        merged.leftOut.push_back(kernel);
    for (auto &[key, run] : runs) {
      run.firstIndex = report.accesses.size();
      for (Access &access : run.accesses) {
        access.launch = report.launches.size();
        report.accesses.push_back(std::move(access));
      }
      run.info.kernel = kernelIndex[std::get<KernelKey>(key)];
      report.launches.push_back(std::move(run.info));
    }
    for (auto &[key, alike] : findings)
      if (Finding finding = mergeAll(alike); finding.check != Check::NotAnalysed ||
                                             !finding.accesses.empty() ||
                                             !superseded.contains(finding.location))
        report.findings.push_back(std::move(finding));
    sortFindings(report.findings);
  }

private:
  static Finding mergeAll(llvm::ArrayRef<Pending> alike) {
    Finding merged = std::ranges::max(alike, {}, rankOf).finding;
    merged.savedNanoseconds = sumOver(alike, &Finding::savedNanoseconds);
    merged.waste = sumOver(alike, &Finding::waste);
    std::set<unsigned> accesses;
    for (const Pending &each : alike)
      for (auto [run, position] : each.accesses)
        accesses.insert(run->firstIndex + position);
    merged.accesses.assign(accesses.begin(), accesses.end());
    return merged;
  }

  std::vector<AccessId> addRuns(const Report &report, llvm::ArrayRef<KernelKey> keys) {
    std::vector<std::vector<unsigned>> members(report.launches.size());
    for (auto [index, access] : llvm::enumerate(report.accesses))
      members[access.launch].push_back(index);
    std::vector<AccessId> ids(report.accesses.size());
    for (auto [info, indices] : llvm::zip(report.launches, members)) {
      Run run{info};
      run.info.kernel = 0;
      for (unsigned index : indices)
        run.accesses.emplace_back(report.accesses[index]).launch = 0;
      RunKey key{keys[info.kernel], info.launch.location, toJson(run.info) + pack(run.accesses)};
      const Run &kept = runs.try_emplace(std::move(key), std::move(run)).first->second;
      for (auto [position, index] : llvm::enumerate(indices))
        ids[index] = {&kept, position};
    }
    return ids;
  }

  std::set<std::string> files, notices;
  std::set<Problem> problems;
  std::map<KernelKey, KernelInfo> kernels, leftOut;
  /// The places of the templates that have an instance in `kernels`, and in `leftOut`.
  std::set<Location> instantiated, instantiatedAside;
  std::map<RunKey, Run> runs;
  std::map<FindingKey, std::vector<Pending>> findings;
};

} // namespace

Outcome merge(llvm::ArrayRef<Outcome> outcomes) {
  Outcome merged{.report = {.gpus = outcomes.front().report.gpus, .compiler = Compiler::Clang}};
  Merger merger;
  for (const Outcome &outcome : outcomes) {
    merger.add(outcome);
    for (auto [gpu, own] : llvm::zip(merged.report.gpus, outcome.report.gpus))
      if (gpu.loadCache != own.loadCache)
        gpu.loadCache = LoadCache::Default;
    merged.report.compiler = std::min(merged.report.compiler, outcome.report.compiler);
  }
  merger.finish(merged);
  Agreement agreement(outcomes);
  for (Finding &finding : merged.report.findings)
    for (Fix &fix : finding.fixes)
      agreement.settle(fix, kernelsOf(finding, merged.report));
  return merged;
}

} // namespace warplint
