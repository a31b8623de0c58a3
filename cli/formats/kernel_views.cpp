#include "cli/formats/kernel_views.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace warplint {

KernelViews viewByKernel(const Report &report, llvm::ArrayRef<Measurement> measurements) {
  KernelViews views;
  std::map<Location, KernelView> byPlace;
  std::map<std::string, KernelView *> bySymbol;
  auto lineOf = [](KernelView &view, const Location &at) -> LineView & {
    return view.lines[at.file][at.line];
  };
  for (const KernelInfo &kernel : report.kernels) {
    KernelView &view = byPlace[kernel.location];
    view.instances.push_back(&kernel);
    lineOf(view, kernel.location);
    bySymbol[kernel.symbol] = &view;
  }
  for (const LaunchInfo &launch : report.launches) {
    KernelView &view = byPlace[report.kernels[launch.kernel].location];
    view.launches.push_back(&launch);
    if (launch.cost)
      addCost(view.cost ? *view.cost : view.cost.emplace(), *launch.cost);
  }
  for (auto [index, access] : llvm::enumerate(report.accesses))
    lineOf(byPlace[report.kernelOf(access).location], access.location).accesses.push_back(index);

  for (auto [index, finding] : llvm::enumerate(report.findings)) {
    std::set<KernelView *> owners;
    for (unsigned access : finding.accesses)
      owners.insert(&byPlace[report.kernelOf(report.accesses[access]).location]);
    if (owners.empty())
      owners.insert(byPlace.contains(finding.location) ? &byPlace[finding.location] : &views.rest);
    for (KernelView *view : owners) {
      lineOf(*view, finding.location).findings.insert(index);
      view->findings.insert(index);
      view->waste = llvm::SaturatingAdd(view->waste, finding.waste);
    }
  }
  for (const Measurement &measurement : measurements) {
    auto known = bySymbol.find(measurement.kernel);
    KernelView &view = known == bySymbol.end() ? views.rest : *known->second;
    (measurement.location.line == 0 ? view.measurements
                                    : lineOf(view, measurement.location).measurements)
        .push_back(&measurement);
  }

  for (auto &entry : byPlace)
    views.kernels.push_back(std::move(entry.second));
  llvm::sort(views.kernels, [](const KernelView &a, const KernelView &b) {
    return std::tuple(b.savedNanoseconds(), b.waste, b.findings.size(), a.instances[0]->location) <
           std::tuple(a.savedNanoseconds(), a.waste, a.findings.size(), b.instances[0]->location);
  });
  return views;
}

} // namespace warplint
