#pragma once

#include "analysis/kernel/kernel.h"
#include "analysis/predict/costs.h"
#include "analysis/report/report.h"
#include "analysis/warp/run.h"

namespace warplint::engine {

/// Sums over requests on the first GPU, in the unit that an access is judged by. They need no known
/// launch, and do not overflow.
struct Effort {
  double requests = 0, actual = 0, ideal = 0;

  double ratio() const { return ideal > 0 ? actual / ideal : 0; }
  double excess() const { return actual - ideal; }
  Effort &operator+=(const Effort &more) {
    requests += more.requests;
    actual += more.actual;
    ideal += more.ideal;
    return *this;
  }
};

Effort effortOf(const Gpu &gpu, Space space, const Counts &each, Weight requests);

/// What one site, or all sites of one access, cost in one scenario.
struct Prediction {
  Certainty certainty = Certainty::Exact;
  Reason reason;
  /// For each GPU. Empty if the number of requests, or their cost, is not known.
  std::vector<Counts> totals;
  CountRange range;
  /// Of the requests whose addresses are known.
  Effort effort;
  std::optional<Request> typical;
  /// Decides which request is `typical`: the waste of the requests like it, or a fraction of their
  /// number if they waste nothing.
  double typicalScore = 0;
  /// What the addresses depend on, and what decides which lanes take part.
  Doubt address, control;

  /// Adds the requests of `more`, and takes the lower certainty.
  void add(const Prediction &more);
};

/// For each block, the doubt of all branches that decide whether it is reached.
std::vector<Doubt> controlDoubts(const Code &code, const Run &run);

/// One for each of the kernel's sites.
std::vector<Prediction> predict(const Kernel &kernel, const Code &code, const Scenario &scenario,
                                const Run &run, llvm::ArrayRef<Gpu> gpus);

} // namespace warplint::engine
