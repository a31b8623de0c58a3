#pragma once

#include "analysis/checks/findings.h"
#include "analysis/pattern/counted_launch.h"

namespace warplint::engine {

/// One launch of a kernel, and the findings that the checks add to.
class Context : public CountedLaunch {
public:
  Context(PreparedKernel &prepared, const Forecast &forecast, const Report &report,
          unsigned firstAccess, Findings &findings)
      : CountedLaunch(prepared, forecast, report, firstAccess), findings(findings) {}

  Findings &findings;

  /// Whether the access costs at least `ratio` times its ideal, also with other plausible values
  /// for what is unknown.
  bool reaches(unsigned number, double ratio);

  /// Whether data picks the active lanes, and the waste of all lanes is so small that the few which
  /// may be left waste nothing. `ratio` is that waste, if the prediction does not tell it.
  bool isSparse(unsigned number, std::optional<double> ratio = std::nullopt) const;

  /// Counts a search for the access's remedy, and tells whether it may take place. A trial visits
  /// all accesses to an array, so one for each of thousands of like accesses would take quadratic
  /// time.
  bool admitsTrials(unsigned number);

  /// Starts a finding about the access. None if it lies in a system header.
  std::optional<Draft> draft(Check check, unsigned number) const;

  /// "takes 32 sectors per request where 4 would do"
  std::string comparison(unsigned number) const;

  /// Adds the note on the launch and its totals, or on what was assumed.
  void noteLaunch(Draft &draft, llvm::ArrayRef<unsigned> numbers) const;

private:
  std::vector<Effort> otherwise;
  /// By the array and the distance between lanes.
  std::map<std::pair<std::string, uint64_t>, unsigned> searches;
};

} // namespace warplint::engine
