#pragma once

#include "analysis/predict/prediction.h"
#include "analysis/predict/scenarios.h"

namespace warplint::engine {

/// The sites that make one `Access`: copies from unrolling, or the pieces of a struct.
struct SiteGroup {
  std::vector<unsigned> sites;
  /// With its place, name and kind.
  Access access;
};

/// Look-ups in a table by a byte or a hash of data, as if all entries were as likely.
struct Lookup {
  /// From the first entry that was seen to the last.
  uint64_t tableBytes = 0;
  /// Some of the requests.
  std::vector<Request> samples;
};

/// The counts of a kernel in one scenario.
struct Forecast {
  Scenario scenario;
  Run run;
  std::vector<Prediction> sites;
  /// One for each `SiteGroup`.
  std::vector<Prediction> groups;
  /// Where the loop of `Run::endlessLoop` stands.
  std::optional<Location> endlessLoop;
  /// By the number of the site.
  std::map<unsigned, Lookup> lookups;
};

/// A kernel, ready to be run for any launch.
class PreparedKernel {
public:
  /// `home` is the place of the sites that have none of their own.
  PreparedKernel(const Kernel &kernel, const Location &home, const AnalysisOptions &options);

  /// `launch` must outlive the result.
  Forecast forecast(const Launch &launch, const std::function<bool()> &isCancelled);

  /// What each group costs with other plausible values for all that is unknown.
  std::vector<Effort> effortsOtherwise(Launch launch);

  const AnalysisOptions &options;
  const Kernel &kernel;
  const Code code;
  std::vector<SiteGroup> groups;

private:
  Run run(const Scenario &scenario, bool isCoarse,
          std::function<bool()> isCancelled = nullptr) const;
  void weighReconvergence(Forecast &forecast);

  Axes axes;
};

} // namespace warplint::engine
