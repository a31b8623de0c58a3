#include "analysis/predict/traps.h"

#include "analysis/warp/translate.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::engine {
namespace {

enum class Trapping { Never, Perhaps, Surely };

/// The conditions of traps are no part of the kernel's own `Code`, so this is a run of its own.
Trapping trappingOf(const Kernel &kernel, const Scenario &scenario, const Limits &limits) {
  Code code = translate(kernel, kernel.traps);
  Run run = runLaunch(code, kernel.traps, scenario, limits);
  std::vector<Doubt> doubts = controlDoubts(code, run);
  bool isOpen = run.sampled || run.cutShort;
  for (auto [tally, trace, block] : llvm::zip(run.tally.sites, run.sites, code.siteBlocks)) {
    Doubt doubt = doubts[block] | trace.predicate;
    if (doubt.sources == 0 && !tally.classes.empty() && tally.speculationDepth == 0)
      return Trapping::Surely;
    isOpen |= doubt.sources != 0;
  }
  return isOpen ? Trapping::Perhaps : Trapping::Never;
}

} // namespace

void weighTraps(const Kernel &kernel, const AnalysisOptions &options, Forecast &forecast) {
  auto isUnconditional = [](const Prediction &it) { return it.certainty <= Certainty::Estimated; };
  if (kernel.traps.empty() || llvm::none_of(forecast.sites, isUnconditional))
    return;
  Trapping trapping =
      trappingOf(kernel, forecast.scenario, {options.stepBudget, options.shortcuts});
  bool isRecorded = forecast.scenario.launch->origin == LaunchOrigin::Recording;
  for (Prediction &prediction : forecast.sites)
    if (trapping == Trapping::Surely) {
      prediction.certainty = Certainty::Unknown;
      prediction.reason = {Why::Trap};
      prediction.totals.clear();
    } else if (trapping == Trapping::Perhaps && !isRecorded &&
               prediction.certainty == Certainty::Exact) {
      prediction.certainty = Certainty::Conditional;
      prediction.reason = {Why::Assumptions, "that no thread traps or fails an assertion"};
    }
}

} // namespace warplint::engine
