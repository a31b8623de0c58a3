#include "cli/formats/kernel_views.h"

#include "analysis/report/brief.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace warplint {
namespace {

/// Joins the instantiations of a template that have an access in common. Those of `entry<F>` that
/// run different lambdas have none, and are different kernels to the user.
llvm::IntEqClasses kernelsAsWritten(const Report &report) {
  llvm::IntEqClasses classes(report.kernels.size());
  std::map<std::tuple<Location, Location, std::vector<Location>>, unsigned> firstWithAccess;
  std::map<Location, unsigned> firstAtPlace;
  std::vector<bool> hasAccess(report.kernels.size());
  for (const Access &access : report.accesses) {
    unsigned kernel = report.launches[access.launch].kernel;
    const Location &place = report.kernels[kernel].location;
    hasAccess[kernel] = true;
    firstAtPlace.try_emplace(place, kernel);
    classes.join(kernel,
                 firstWithAccess.try_emplace({place, access.location, access.callers}, kernel)
                     .first->second);
  }
  for (auto [index, kernel] : llvm::enumerate(report.kernels))
    if (!hasAccess[index])
      classes.join(index, firstAtPlace.try_emplace(kernel.location, index).first->second);
  classes.compress();
  return classes;
}

Interest interestOf(const KernelView &view, const Report &report) {
  if (view.launches.empty() || view.isMeasured() ||
      llvm::any_of(view.findings, [&](unsigned it) { return !isMinor(report.findings[it]); }))
    return Interest::Warnings;
  return view.findings.empty() ? Interest::None : Interest::Remarks;
}

} // namespace

bool KernelView::isMeasured() const {
  return !measurements.empty() ||
         llvm::any_of(llvm::make_second_range(lines), [](const auto &ofFile) {
           return llvm::any_of(ofFile, [](auto &it) { return !it.second.measurements.empty(); });
         });
}

KernelViews viewByKernel(const Report &report, llvm::ArrayRef<Measurement> measurements) {
  llvm::IntEqClasses classes = kernelsAsWritten(report);
  KernelViews views{std::vector<KernelView>(classes.getNumClasses())};
  std::map<Location, KernelView *> byPlace;
  std::map<std::string, KernelView *> bySymbol;
  auto viewOf = [&](const Access &access) -> KernelView & {
    return views.kernels[classes[report.launches[access.launch].kernel]];
  };
  auto lineOf = [](KernelView &view, const Location &at) -> LineView & {
    return view.lines[at.file][at.line];
  };
  for (auto [index, kernel] : llvm::enumerate(report.kernels)) {
    KernelView &view = views.kernels[classes[index]];
    view.instances.push_back(&kernel);
    lineOf(view, kernel.location);
    byPlace.try_emplace(kernel.location, &view);
    bySymbol[kernel.symbol] = &view;
  }
  for (const LaunchInfo &launch : report.launches) {
    KernelView &view = views.kernels[classes[launch.kernel]];
    view.launches.push_back(&launch);
    if (launch.cost)
      addCost(view.cost ? *view.cost : view.cost.emplace(), *launch.cost);
  }
  for (auto [index, access] : llvm::enumerate(report.accesses))
    lineOf(viewOf(access), access.location).accesses.push_back(index);

  for (auto [index, finding] : llvm::enumerate(report.findings)) {
    std::set<KernelView *> owners;
    for (unsigned access : finding.accesses)
      owners.insert(&viewOf(report.accesses[access]));
    if (owners.empty())
      owners.insert(byPlace.contains(finding.location) ? byPlace[finding.location] : &views.rest);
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

  for (KernelView &view : views.kernels)
    view.interest = interestOf(view, report);
  llvm::sort(views.kernels, [](const KernelView &a, const KernelView &b) {
    return std::tuple(a.interest, b.savedNanoseconds(), b.waste, b.findings.size(),
                      a.instances[0]->location, a.instances[0]) <
           std::tuple(b.interest, a.savedNanoseconds(), a.waste, a.findings.size(),
                      b.instances[0]->location, b.instances[0]);
  });
  return views;
}

} // namespace warplint
