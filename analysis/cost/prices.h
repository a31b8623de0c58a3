#pragma once

// From a launch's counts to its time:
//
//   sweeps ─► scopes ─► caches ─► site demands ─┐
//   work ───► census ───────────────────────────┴► workload ─► timing ─► prices

#include "analysis/cost/cures.h"

#include <map>

namespace warplint::engine {

/// Keeps the workloads of a report's launches until its findings are known, and then prices both.
class Prices {
public:
  explicit Prices(const AnalysisOptions &options);

  /// The launches that are added from now on are of this kernel, which must last until then.
  void startKernel(const PreparedKernel &prepared);

  /// For the last launch of `report`, whose accesses are those from `firstAccess` on.
  void add(const Forecast &forecast, const Report &report, unsigned firstAccess);

  /// Gives launches their costs and findings their gains.
  void apply(Report &report, const TriedCosts &tried) const;

private:
  struct Priced {
    Workload workload;
    unsigned firstAccess = 0;
  };

  /// The sites of some of the report's accesses, sorted, by the number of their launch.
  std::map<unsigned, std::vector<unsigned>> sitesOf(llvm::ArrayRef<unsigned> accesses,
                                                    const Report &report) const;

  /// Without `tried`, the finding's accesses are taken to become ideal.
  void priceFinding(Finding &finding, const Report &report, const std::map<unsigned, Timer> &timers,
                    const TriedCosts *tried) const;

  /// Where each warning of a launch gains too little but all together pay, the first stays one.
  void keepJointGains(llvm::ArrayRef<Finding *> findings, const Report &report,
                      const std::map<unsigned, Timer> &timers) const;

  const AnalysisOptions &options;
  const Device *device;
  const PreparedKernel *kernel = nullptr;
  /// None if the kernel cannot be priced.
  std::optional<CensusTaker> taker;
  /// By the number of the launch.
  std::map<unsigned, Priced> launches;
};

} // namespace warplint::engine
