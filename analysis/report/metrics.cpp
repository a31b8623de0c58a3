#include "analysis/report/metrics.h"

#include "analysis/report/gpus.h"

namespace warplint {

std::vector<Metric> metricsOf(const Report &report, llvm::ArrayRef<const Access *> accesses,
                              size_t gpu) {
  Traffic traffic;
  bool isTypical = false;
  for (const Access *access : accesses) {
    std::optional<Counts> counts;
    if (access->certainty != Certainty::Unknown && !access->totals.empty()) {
      counts = access->totals[gpu];
    } else if (access->certainty != Certainty::Unknown && access->typical && accesses.size() == 1) {
      counts = count(gpuFor(report, *access, gpu), *access->typical);
      isTypical = true;
    }
    traffic.add(access->space, access->op, access->bytes, counts);
  }
  std::vector<Metric> metrics = metricsOf(report.gpus[gpu], traffic);
  if (isTypical)
    std::erase_if(metrics, [](const Metric &it) { return it.kind == Metric::Kind::Count; });
  return metrics;
}

std::vector<std::vector<const Access *>> accessesByLaunch(const Report &report) {
  std::vector<std::vector<const Access *>> accesses(report.launches.size());
  for (const Access &access : report.accesses)
    accesses[access.launch].push_back(&access);
  return accesses;
}

} // namespace warplint
