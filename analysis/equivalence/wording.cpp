#include "analysis/equivalence/equivalence.h"

#include "support/wording.h"

namespace warplint::equivalence {

llvm::StringRef nameOf(Verdict verdict) {
  static constexpr const char *names[] = {"same", "reordered", "different", "hazard", "unknown"};
  return names[static_cast<int>(verdict)];
}

std::string describe(const Coverage &coverage) {
  size_t whole = coverage.wholeSizes.size(), sampled = coverage.sampledSizes.size();
  if (whole + sampled == 0)
    return "nothing was checked";
  std::string text =
      "checked " + std::string(coverage.areLaunchesMadeUp ? "in made-up launches " : "");
  if (whole + sampled == 1)
    text += "at " + (whole == 1 ? coverage.wholeSizes[0]
                                : coverage.sampledSizes[0] + " (in chosen blocks)");
  else
    text += "at " + counted(whole + sampled, "size") +
            (sampled == 0 ? "" : " (" + std::to_string(sampled) + " in chosen blocks)");
  text +=
      coverage.dependsOnData ? ", on " + counted(coverage.dataSets, "data set") : ", for all data";
  if (coverage.changedLines != 0)
    text += "; " + std::to_string(coverage.changedLinesRun) + " of " +
            counted(coverage.changedLines, "changed line") + " ran";
  return text;
}

} // namespace warplint::equivalence
