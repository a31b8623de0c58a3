#include "cli/formats/html.h"

#include "analysis/report/findings.h"
#include "cli/verify/formats.h"
#include "cli/verify/wording.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint {

void writeVerificationHtml(const Verification &verification, const Outcome &outcome,
                           llvm::raw_ostream &out) {
  std::vector<Measurement> measurements;
  for (const VerifiedKernel &kernel : verification.kernels) {
    for (const Row &row : kernel.rows) {
      auto actual = [&](const Counts &counts) { return costOf(row.space, counts).actual; };
      measurements.push_back(
          {row.places.empty() ? Location{} : row.places.front(), kernel.info.symbol,
           describeKind(row) + " " + costOf(row.space, {}).unit + "s" +
               (row.places.size() == 1 ? "" : " (" + describePlaces(row, kernel.info) + ")"),
           llvm::transformOptional(row.predicted, actual),
           llvm::transformOptional(row.measured, actual), verdictWithNote(row)});
    }
    for (const Estimate &estimate : kernel.estimates)
      if (estimate.measured)
        measurements.push_back({.kernel = kernel.info.symbol,
                                .what = estimate.name,
                                .predicted = estimate.predicted,
                                .measured = estimate.measured,
                                .verdict = "an estimate for cold caches"});
    for (const Figure &figure : kernel.reconciliation)
      if (!figure.parts.empty())
        measurements.push_back(
            {.kernel = kernel.info.symbol,
             .what = figure.name,
             .measured = static_cast<uint64_t>(figure.value),
             .verdict = describeParts(figure) + ". " + llvm::join(figure.notes, " ")});
  }
  Outcome shown = outcome;
  llvm::append_range(shown.report.findings, verification.findings);
  sortFindings(shown.report.findings);
  std::string tally;
  llvm::raw_string_ostream lines(tally);
  writeTally(verification, outcome, lines);
  std::vector<std::string> notices;
  for (const Problem &problem : contradictions(verification))
    notices.push_back(placeOf(problem.location) + ": " + problem.message + ".");
  for (llvm::StringRef line : llvm::split(llvm::StringRef(tally).rtrim(), '\n'))
    notices.push_back(line.str());
  writeHtml(shown, out, measurements, notices);
}

} // namespace warplint
