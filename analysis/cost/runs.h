#pragma once

#include "analysis/predict/forecast.h"

namespace warplint::engine {

/// The counts of a kernel whose loops walk runs that data delimits, as the rows of a CSR matrix, if
/// every run has one length and they lie end to end. Any form of the kernel then does the same
/// work.
struct EqualRuns {
  Forecast forecast;
  /// In elements.
  int64_t length = 0;
  /// The length is not guessed: it is that at which the runs fill an array of known size.
  bool fillsArray = false;
};

/// None if no loop's end is a loaded offset or length. `forecast` is the kernel's own.
std::optional<EqualRuns> withEqualRuns(const PreparedKernel &kernel, const Forecast &forecast);

} // namespace warplint::engine
