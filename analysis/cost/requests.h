#pragma once

#include "analysis/predict/forecast.h"

namespace warplint::engine {

/// Sums over the requests of one site, as L1 sees them.
struct RequestSums {
  double count = 0, lanes = 0;
  /// Sectors, or wavefronts in shared and constant memory.
  double actual = 0, ideal = 0;
  double lines = 0;
  /// In L1's banks, as it is and at best.
  double cycles = 0, idealCycles = 0;
  /// For atomics: their different words, and what goes to L2 again for the lanes that share one.
  double words = 0, repeatedSectors = 0, repeatedLines = 0;
  /// Where each lane has a sector of its own, the further places within a sector that lanes are at.
  double morePhases = 0;
};

/// Of the requests whose addresses are known.
RequestSums knownRequests(const Gpu &gpu, const Kernel &kernel, unsigned number,
                          const Forecast &forecast);

/// Of `count` requests that are like `samples`.
RequestSums sampledRequests(const Gpu &gpu, const Site &site, llvm::ArrayRef<Request> samples,
                            double count);

/// Of the requests that the GPU counted.
RequestSums recordedRequests(const Gpu &gpu, const Site &site, const Counts &counts);

/// Of `count` requests whose `lanes` lie side by side, or else each in a line and bank of chance.
RequestSums guessedRequests(const Gpu &gpu, const Site &site, double count, unsigned lanes,
                            bool isScattered);

} // namespace warplint::engine
