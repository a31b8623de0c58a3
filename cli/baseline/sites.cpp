#include "cli/baseline/sites.h"

#include "analysis/report/names.h"
#include "cli/formats/source_cache.h"
#include "cli/formats/wording.h"
#include "support/json.h"
#include "support/paths.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>
#include <filesystem>

namespace warplint {
namespace {

double costOf(const Access &access, const Gpu &gpu) {
  if (access.certainty == Certainty::Unknown || (access.totals.empty() && !access.typical))
    return 0;
  Cost cost = headline(gpu, access.space,
                       access.totals.empty() ? count(gpu, *access.typical) : access.totals.front());
  if (cost.ideal == 0)
    return 1;
  return std::round(100 * static_cast<double>(cost.actual) / static_cast<double>(cost.ideal)) / 100;
}

std::string codeOf(const Location &at, SourceCache &sources) {
  std::string code = printable(sources.text(at));
  for (unsigned line = at.line + 1; line <= at.endLine && line < at.line + 20; ++line)
    code += printable(sources.line(at.file, line)
                          .take_front(line == at.endLine ? at.endColumn - 1 : std::string::npos));
  std::erase_if(code, llvm::isSpace);
  return code;
}

} // namespace

std::string baselinePath(const std::string &file, llvm::StringRef folder) {
  return validUtf8(
      std::filesystem::path(absolutePath(file)).lexically_relative(folder.str()).string());
}

std::map<BaselineKey, std::vector<Site>> findSites(const Report &report, llvm::StringRef folder) {
  // The place, and the calls that lead to it.
  using Path = std::pair<std::vector<Location>, Location>;
  std::map<BaselineKey, std::map<Path, Site>> found;
  std::vector<std::string> kernelFiles;
  kernelFiles.reserve(report.kernels.size());
  for (const KernelInfo &kernel : report.kernels)
    kernelFiles.push_back(baselinePath(kernel.location.file, folder));

  std::vector<Site *> siteOf;
  SourceCache sources;
  for (const Access &access : report.accesses) {
    const KernelInfo &kernel = report.kernelOf(access);
    BaselineKey key{kernelFiles[report.launches[access.launch].kernel], plainName(kernel),
                    llvm::join_items(" ", nameOf(access.space), nameOf(access.op), access.array)};
    auto [entry, isNew] = found[key].try_emplace({access.callers, access.location});
    BaselineEntry &site = entry->second.entry;
    if (isNew)
      site.code = codeOf(access.location, sources);
    double cost = costOf(access, report.gpus.front());
    site.cost = std::max(site.cost, cost);
    site.instantiations[kernel.name] = std::max(site.instantiations[kernel.name], cost);
    siteOf.push_back(&entry->second);
  }

  for (auto [index, finding] : llvm::enumerate(report.findings)) {
    // An assertion is there to fail.
    if (finding.check == Check::NotIdeal)
      continue;
    std::vector<Site *> sites;
    sites.reserve(finding.accesses.size());
    for (unsigned access : finding.accesses)
      sites.push_back(siteOf[access]);
    if (sites.empty()) {
      BaselineKey key{baselinePath(finding.location.file, folder), "", validUtf8(finding.message)};
      sites.push_back(&found[key][{{}, finding.location}]);
    }
    for (Site *site : sites) {
      site->findings.insert(index);
      if (llvm::StringRef name = nameOf(finding.check);
          !llvm::is_contained(site->entry.checks, name))
        site->entry.checks.push_back(name.str());
    }
  }

  std::map<BaselineKey, std::vector<Site>> sites;
  for (auto &[key, byPath] : found)
    for (Site &site : llvm::make_second_range(byPath)) {
      llvm::sort(site.entry.checks);
      if (site.findings.empty() ||
          llvm::all_equal(llvm::make_second_range(site.entry.instantiations)))
        site.entry.instantiations.clear();
      sites[key].push_back(std::move(site));
    }
  return sites;
}

} // namespace warplint
