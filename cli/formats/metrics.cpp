#include "cli/formats/metrics.h"

#include "analysis/report/metrics.h"
#include "analysis/report/names.h"
#include "cli/formats/source_cache.h"
#include "cli/formats/table.h"
#include "cli/formats/wording.h"

#include <llvm/ADT/MapVector.h>

#include <cmath>
#include <map>

namespace warplint {
namespace {

/// Returns whether there was any metric. A GPU that lacks one shows a dash.
bool addRows(Table &table, const Report &report, llvm::ArrayRef<const Access *> accesses,
             std::vector<std::string> labels) {
  llvm::MapVector<std::string, std::vector<std::string>, std::map<std::string, unsigned>> rows;
  for (size_t gpu = 0; gpu < report.gpus.size(); ++gpu)
    for (const Metric &metric : metricsOf(report, accesses, gpu))
      rows.try_emplace(metric.name, report.gpus.size(), "-").first->second[gpu] =
          describeValue(metric);
  for (auto &[name, values] : rows) {
    std::vector<std::string> row = std::exchange(labels, {"", ""});
    row.push_back(name);
    llvm::append_range(row, values);
    table.add(std::move(row));
  }
  return !rows.empty();
}

} // namespace

std::string describeValue(const Metric &metric) {
  if (metric.kind != Metric::Kind::Count || std::abs(metric.value) >= 1e19)
    return decimal(metric.value) + (metric.kind == Metric::Kind::Percent ? "%" : "");
  return (metric.value < 0 ? "-" : "") + withCommas(static_cast<uint64_t>(std::abs(metric.value)));
}

void writeMetrics(const Report &report, llvm::raw_ostream &out) {
  std::vector<std::string> headings{"line", "access", "metric"};
  for (const Gpu &gpu : report.gpus)
    headings.push_back(">" + gpu.name);
  for (auto [info, accesses] : llvm::zip(report.launches, accessesByLaunch(report))) {
    Table table(headings);
    bool hasAny = false;
    for (const Access *access : accesses) {
      std::string what = (nameOf(access->op) + " '" + printable(access->array) + "'").str();
      if (access->certainty != Certainty::Exact)
        what += (" (" + nameOf(access->certainty) + ")").str();
      hasAny |= addRows(table, report, access, {std::to_string(access->location.line), what});
    }
    if (!hasAny)
      continue;
    if (accesses.size() > 1)
      addRows(table, report, accesses, {"all", "the kernel"});
    out << "Metrics of " << printable(report.kernels[info.kernel].name) << ": "
        << printable(describeLaunch(info.launch)) << "\n";
    table.print(out, 2);
    out << "\n";
  }
}

} // namespace warplint
