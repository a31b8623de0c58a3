#include "analysis/report/ranking.h"

#include "analysis/report/findings.h"
#include "analysis/report/outcome.h"

namespace warplint {
namespace {

void rank(Finding &finding, const AnalysisOptions &options) {
  // A fix was compiled and priced, so its gain replaces the remedy's estimate.
  if (const Fix *best = chooseFix(finding, {.reorders = true, .unsafe = true});
      best && best->gain) {
    finding.gain = best->gain;
    if (*best->gain >= options.minGain.value_or(worthwhileGain)) {
      finding.gainsTooLittle = false;
      finding.gainCondition.clear();
    }
  }
  if (finding.gainsTooLittle)
    finding.severity = Severity::Remark;
  else if (finding.warnsIfCurePays && finding.gain >= payingGain &&
           !options.severities.contains(finding.check))
    finding.severity = Severity::Warning;
}

} // namespace

void rankFindings(std::vector<Finding> &findings, const AnalysisOptions &options) {
  for (Finding &finding : findings)
    rank(finding, options);
  sortFindings(findings);
}

} // namespace warplint
