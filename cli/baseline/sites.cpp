#include "cli/baseline/sites.h"

#include "analysis/report/gpus.h"
#include "analysis/report/names.h"
#include "cli/baseline/costs.h"
#include "cli/formats/source_cache.h"
#include "cli/formats/wording.h"
#include "support/json.h"
#include "support/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include <filesystem>

namespace warplint {
namespace {

std::string codeOf(const Location &at, SourceCache &sources) {
  std::string code = printable(sources.text(at));
  for (unsigned line = at.line + 1; line <= at.endLine && line < at.line + 20; ++line)
    code += printable(sources.line(at.file, line)
                          .take_front(line == at.endLine ? at.endColumn - 1 : std::string::npos));
  std::erase_if(code, llvm::isSpace);
  return code;
}

/// The launches of one site that differ in instantiation, place or cost, and whether each is
/// reported.
using Launches = std::map<std::tuple<std::string, std::optional<Location>, double>, bool>;

void addLaunches(const Launches &launches, BaselineAccess &site) {
  for (const auto &[launch, isReported] : launches)
    if (const auto &[kernel, place, cost] = launch; cost != 0)
      site.launches.push_back({kernel, cost, isReported});
  if (site.findings.empty() || site.launches.size() < 2)
    return;
  for (const SiteLaunch &launch : site.launches)
    site.entry.launches[launch.kernel].push_back(launch.cost);
  for (std::vector<double> &costs : llvm::make_second_range(site.entry.launches))
    llvm::sort(costs, std::greater());
}

} // namespace

std::string countingOf(const Report &report) {
  bool hasMachineCode = llvm::is_contained(
      llvm::map_range(report.kernels, [](auto &it) { return it.code; }), CodeKind::Machine);
  return countingOf(hasMachineCode ? CodeKind::Machine : CodeKind::Source);
}

std::string baselinePath(const std::string &file, llvm::StringRef folder) {
  return validUtf8(
      std::filesystem::path(absolutePath(file)).lexically_relative(folder.str()).string());
}

std::map<BaselineKey, std::vector<BaselineAccess>> findSites(const Report &report,
                                                             llvm::StringRef folder) {
  // The place, and the calls that lead to it.
  using Path = std::pair<std::vector<Location>, Location>;
  std::map<BaselineKey, std::map<Path, BaselineAccess>> found;
  std::vector<std::string> kernelFiles;
  kernelFiles.reserve(report.kernels.size());
  for (const KernelInfo &kernel : report.kernels)
    kernelFiles.push_back(baselinePath(kernel.location.file, folder));

  std::vector<BaselineAccess *> siteOf;
  // By index of the launch. An unrolled loop makes several accesses at one site.
  std::map<std::pair<const BaselineAccess *, unsigned>, SiteLaunch> uses;
  std::map<const BaselineAccess *, double> overall;
  SourceCache sources;
  for (const Access &access : report.accesses) {
    const KernelInfo &kernel = report.kernelOf(access);
    BaselineKey key{kernelFiles[report.launches[access.launch].kernel], plainName(kernel),
                    llvm::join_items(" ", nameOf(access.space), nameOf(access.op), access.array)};
    auto [entry, isNew] = found[key].try_emplace({access.callers, access.location});
    BaselineEntry &site = entry->second.entry;
    if (isNew) {
      site = {.code = codeOf(access.location, sources), .counting = countingOf(kernel.code)};
      // Such a kernel is named after the user's call, not after its symbol.
      entry->second.isInLibrary =
          !llvm::StringRef(llvm::demangle(kernel.symbol)).split('<').first.contains(key.kernel);
    }
    RelativeCost cost = relativeCost(access, gpuFor(report, access));
    site.cost = std::max(site.cost, cost.typical);
    site.mean = std::max(site.mean, cost.mean);
    overall[&entry->second] = std::max(overall[&entry->second], cost.overall);
    double &worst = uses[{&entry->second, access.launch}].cost;
    worst = std::max(worst, cost.typical);
    entry->second.chain = access.callers;
    entry->second.chain.push_back(access.location);
    siteOf.push_back(&entry->second);
  }

  for (auto [index, finding] : llvm::enumerate(report.findings)) {
    // A baseline never accepts a failed `warplint: ideal`.
    if (finding.check == Check::NotIdeal)
      continue;
    std::vector<BaselineAccess *> sites;
    sites.reserve(finding.accesses.size());
    for (unsigned access : finding.accesses) {
      sites.push_back(siteOf[access]);
      uses[{sites.back(), report.accesses[access].launch}].isReported = true;
    }
    if (sites.empty()) {
      BaselineKey key{baselinePath(finding.location.file, folder), "", validUtf8(finding.message)};
      sites.push_back(&found[key][{{}, finding.location}]);
      sites.back()->entry.counting = countingOf(report);
    }
    for (BaselineAccess *site : sites) {
      site->findings.insert(index);
      if (llvm::StringRef name = nameOf(finding.check);
          !llvm::is_contained(site->entry.checks, name))
        site->entry.checks.push_back(name.str());
    }
  }

  std::map<const BaselineAccess *, Launches> launches;
  for (const auto &[where, use] : uses) {
    const LaunchInfo &info = report.launches[where.second];
    launches[where.first][{validUtf8(report.kernels[info.kernel].name), info.launch.location,
                           use.cost}] |= use.isReported;
  }
  std::map<BaselineKey, std::vector<BaselineAccess>> sites;
  for (auto &[key, byPath] : found)
    for (BaselineAccess &site : llvm::make_second_range(byPath)) {
      llvm::sort(site.entry.checks);
      if (site.findings.empty() && overall[&site] != 0)
        site.entry.mean = std::min(site.entry.mean, overall[&site]);
      addLaunches(launches[&site], site);
      sites[key].push_back(std::move(site));
    }
  return sites;
}

} // namespace warplint
