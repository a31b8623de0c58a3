#pragma once

#include "cli/jobs/run.h"

namespace warplint {

/// The options of `check` that apply fixes.
class FixOptions {
public:
  /// Adds --fix, --diff, --reorder, --unsafe-fixes and --min-fix-gain.
  void addTo(Command &command);

  llvm::Error prepare();

  bool applies() const { return writes || printsPatch; }

  void adjust(Settings &settings) const;

  /// Changes the sources, and returns what is left to report.
  llvm::Expected<Outcome> fix(llvm::ArrayRef<Job> jobs, const SourceOptions &sources,
                              const RunOptions &running) const;

  /// Prints what `fix` would change, and returns the exit status.
  llvm::Expected<int> printPatch(llvm::ArrayRef<Job> jobs, const SourceOptions &sources,
                                 const RunOptions &running) const;

  bool printsPatch = false;

private:
  bool writes = false;
  Consent consent;
  std::string minGainText;
  std::optional<double> minGain;
};

} // namespace warplint
