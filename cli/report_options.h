#pragma once

#include "cli/baseline/baseline.h"
#include "cli/command.h"

namespace warplint {

/// What becomes of an outcome: the options that `check` and `merge` share.
class ReportOptions {
public:
  /// Adds --format, -o, --all, --show-fixes, --verbose, --exit-zero and the baseline's options.
  void addTo(Command &command);

  /// Checks the options and reads the baseline, so that a mistake shows before the long part.
  llvm::Error prepare();

  /// Whether the report is to show fixes.
  bool wantsFixes() const { return showFixes || format == "sarif"; }

  /// Applies or updates the baseline, writes the report, and returns the exit status. `isPartial`
  /// says that kernels were left out on request.
  llvm::Expected<int> deliver(Outcome outcome, bool isPartial = false);

  std::string format = "text";
  std::string baselineFile;
  bool updatesBaseline = false;
  /// The outcome is what `--fix` has left, so the report does not advise that.
  bool hasAppliedFixes = false;

private:
  llvm::Expected<std::string> useBaseline(Outcome &outcome, bool isPartial);
  std::vector<std::string> nextSteps(const Outcome &outcome) const;
  void write(const Outcome &outcome, llvm::ArrayRef<std::string> steps,
             llvm::raw_ostream &out) const;

  std::string output;
  bool listsAll = false;
  bool listsMetrics = false;
  bool showFixes = false;
  bool verbose = false;
  bool exitsZero = false;
  Baseline baseline;
};

} // namespace warplint
