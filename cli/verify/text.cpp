#include "cli/formats/text.h"

#include "cli/formats/cost_table.h"
#include "cli/formats/source_cache.h"
#include "cli/formats/table.h"
#include "cli/formats/wording.h"
#include "cli/verify/formats.h"
#include "cli/verify/wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

/// Explanations that many kernels share are numbered, and printed once at the end.
class Footnotes {
public:
  std::string mark(const std::string &text) {
    if (!llvm::is_contained(texts, text))
      texts.push_back(text);
    return llvm::formatv(" [{0}]", llvm::find(texts, text) - texts.begin() + 1);
  }

  void print(llvm::raw_ostream &out) const {
    for (auto [index, text] : llvm::enumerate(texts))
      out << "[" << index + 1 << "] " << text << "\n";
    out << (texts.empty() ? "" : "\n");
  }

private:
  std::vector<std::string> texts;
};

void writeRows(const VerifiedKernel &kernel, llvm::raw_ostream &out) {
  Table table({"line", "array", "access", ">predicted", ">measured", ">ideal", "verdict"});
  for (const Row &row : kernel.rows) {
    auto cost = [&](const std::optional<Counts> &counts) {
      return counts ? costOf(row.space, *counts) : Cost{};
    };
    uint64_t ideal =
        cost(row.measured).ideal != 0 ? cost(row.measured).ideal : cost(row.predicted).ideal;
    std::string about = row.certainty == Certainty::Exact ? "" : "~";
    table.add({printable(describePlaces(row, kernel.info)), printable(llvm::join(row.arrays, ",")),
               describeKind(row) + " " + costOf(row.space, {}).unit + "s",
               row.predicted ? about + withCommas(cost(row.predicted).actual) : "-",
               row.measured ? withCommas(cost(row.measured).actual) : "-",
               ideal != 0 ? withCommas(ideal) : "-", printable(verdictWithNote(row))});
  }
  table.print(out, 2);
}

void writeEstimates(const VerifiedKernel &kernel, Footnotes &footnotes, llvm::raw_ostream &out) {
  if (!kernel.cost)
    return;
  out << "  " << printable(describeCost(*kernel.cost));
  if (llvm::none_of(kernel.estimates, [](const Estimate &it) { return it.measured; })) {
    out << "\n";
    return;
  }
  out << footnotes.mark(
             "Estimates are for cold caches, and contradict nothing. The program's earlier "
             "work may have left its data in L2.")
      << "\n";
  Table table({"estimate", ">predicted", ">measured"});
  for (const Estimate &estimate : kernel.estimates)
    table.add({estimate.name, "~" + withCommas(estimate.predicted),
               estimate.measured ? withCommas(*estimate.measured) : "-"});
  table.print(out, 2);
}

void writeKernel(const VerifiedKernel &kernel, Footnotes &footnotes, llvm::raw_ostream &out) {
  const Location &place = kernel.info.location;
  out << printable(kernel.info.name + " (" + placeOf({place.file, place.line}) + "): ")
      << (kernel.launches == 1 ? describeLaunch(kernel.launch)
                               : counted(kernel.launches, "launch", "launches"));
  if (kernel.measuredLaunches != kernel.launches)
    out << "; " << kernel.measuredLaunches << " measured";
  out << "\n";
  if (kernel.rows.empty())
    out << "  no access\n";
  else
    writeRows(kernel, out);
  for (const Figure &figure : kernel.reconciliation) {
    out << "  " << figure.name << ": " << describeNumber(figure.value)
        << (figure.parts.empty() ? "" : " = " + describeParts(figure));
    for (const std::string &note : figure.notes)
      out << footnotes.mark(note);
    out << "\n";
  }
  writeEstimates(kernel, footnotes, out);
  out << "\n";
}

} // namespace

void writeVerdicts(const Verification &verification, const Outcome &outcome,
                   llvm::raw_ostream &out) {
  Outcome messages{.report = {.findings = verification.findings},
                   .problems = contradictions(verification)};
  writeFindings(messages, out);
  writeProblems(messages, out, true);
  writeTally(verification, outcome, out);
}

void writeVerificationText(const Verification &verification, const Outcome &outcome,
                           llvm::raw_ostream &out) {
  Footnotes footnotes;
  for (const VerifiedKernel &kernel : verification.kernels)
    writeKernel(kernel, footnotes, out);
  footnotes.print(out);
  auto hasCounters = [](const VerifiedKernel &kernel) {
    return llvm::any_of(kernel.rows, [](const Row &row) { return row.isCounter; });
  };
  if (verification.count(Verdict::Confirmed) != 0 &&
      llvm::none_of(verification.kernels, hasCounters))
    out << "Record with --counters to see the hardware's totals, L2 and DRAM too.\n";
  writeVerdicts(verification, outcome, out);
}

} // namespace warplint
