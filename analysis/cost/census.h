#pragma once

#include "analysis/predict/forecast.h"

namespace warplint::engine {

/// How often something is run in a launch.
struct Attendance {
  /// By all warps together.
  double times = 0;
  /// The warps that run it at all, and their blocks.
  double warps = 0, blocks = 0;
  /// The block is in a loop that retries an atomic. The first try is assumed to succeed.
  bool isRetried = false;
  /// The block is in another loop that ends on data, so `times` is made up.
  bool hasGuessedTrips = false;
};

struct Census {
  /// One for each of `Work::blocks`. A block that only rare blocks lead to counts as never run.
  std::vector<Attendance> blocks;
  /// A loop that is run ends on data, so its trips are made up.
  bool guessesTrips = false;
  /// The arguments whose values had to be assumed.
  std::vector<AssumedValue> assumed;
};

/// What a sampled run gets for each value of its code, beside its share of the budget.
inline constexpr uint64_t stepsOfValue = 16;

/// Counts the warps that run each basic block. A kernel's own `Code` leaves out the loops that no
/// address depends on, and its steps belong to the counts. So this is a run of its own, with a site
/// in each block and no addresses.
class CensusTaker {
public:
  explicit CensusTaker(const Kernel &kernel);

  /// None if a loop does not end, or the steps run out.
  std::optional<Census> take(const Scenario &scenario, const AnalysisOptions &options) const;

private:
  bool isRetryLoop(llvm::ArrayRef<Block> loop) const;

  const Kernel &kernel;
  /// One for each basic block.
  std::vector<Site> sites;
  Code code;
  llvm::DenseSet<const llvm::BasicBlock *> rare, withAtomics;
};

} // namespace warplint::engine
