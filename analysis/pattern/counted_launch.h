#pragma once

#include "analysis/predict/forecast.h"

namespace warplint::engine {

/// One launch of a kernel, with its counts. An access is named by its `SiteGroup`'s number.
class CountedLaunch {
public:
  /// The launch's accesses are those of `report` from `firstAccess` on.
  CountedLaunch(PreparedKernel &prepared, const Forecast &forecast, const Report &report,
                unsigned firstAccess)
      : prepared(prepared), kernel(prepared.kernel), options(prepared.options), forecast(forecast),
        report(report), firstAccess(firstAccess) {}

  PreparedKernel &prepared;
  const Kernel &kernel;
  const AnalysisOptions &options;
  const Forecast &forecast;

  unsigned accessCount() const { return prepared.groups.size(); }
  const Access &access(unsigned number) const { return report.accesses[firstAccess + number]; }
  const Prediction &prediction(unsigned number) const { return forecast.groups[number]; }
  /// The number of the site that its typical request comes from.
  unsigned typicalSite(unsigned number) const;
  const Site &site(unsigned number) const { return kernel.sites[typicalSite(number)]; }
  const Description &description(unsigned number) const {
    return kernel.descriptions[typicalSite(number)];
  }
  const Expression &written(unsigned number) const { return description(number).written; }

  /// The width of its elements in the source.
  unsigned sourceBytes(unsigned number) const;
  /// "'tile'", or "the array".
  std::string arrayName(unsigned number) const;

  const KernelInfo &info() const { return report.kernels[report.launches.back().kernel]; }
  bool isMachineCode() const;
  /// Whether a library's kernel calls the code that makes it, and so decides which thread does
  /// what.
  bool isCalledByLibrary(unsigned number) const;

  /// Whether it makes requests, and the addresses of all are known.
  bool isCounted(unsigned number) const {
    return prediction(number).typical && prediction(number).address.opaque == 0;
  }
  std::vector<unsigned> countedIn(Space space) const;
  /// All accesses to the same array as this counted one, including itself.
  std::vector<unsigned> accessesToArray(unsigned number) const;

  /// The ratio of actual to ideal cost from which it gets a warning.
  double threshold(unsigned number) const {
    return access(number).space == Space::Shared ? options.bankConflictRatio
                                                 : options.uncoalescedRatio;
  }

  /// "sector", "wavefront" or "transaction".
  const char *unit(unsigned number) const;

  /// The value that an argument or a block's extent has in this launch, if it is known.
  std::optional<int64_t> knownValue(const Variable &value) const;

  /// The same, or else the value that was assumed for it.
  std::optional<int64_t> usedValue(const Variable &value) const;

  /// From known values alone, or with the assumed ones too.
  std::optional<int64_t> valueOf(const Formula &formula, bool mayAssume) const;

  unsigned reportIndex(unsigned number) const { return firstAccess + number; }

private:
  const Report &report;
  unsigned firstAccess;
};

} // namespace warplint::engine
