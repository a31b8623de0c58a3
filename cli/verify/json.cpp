#include "analysis/report/json.h"
#include "analysis/report/names.h"
#include "cli/json_fields.h"
#include "cli/verify/formats.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace warplint {
namespace {

constexpr int verificationFormatVersion = 1;

class Writer : JsonFields {
public:
  explicit Writer(llvm::raw_ostream &out) : JsonFields(out, 2) {}

  void write(const Verification &verification, const Outcome &outcome) {
    json.object([&] {
      json.attribute("format_version", verificationFormatVersion);
      text("arch", outcome.report.gpus.front().name);
      text("compiler", nameOf(outcome.report.compiler));
      text("device", verification.device);
      json.attributeObject("summary", [&] {
        json.attribute("confirmed", verification.count(Verdict::Confirmed));
        json.attribute("contradicted", verification.count(Verdict::Contradicted));
        json.attribute("measured_only", verification.count(Verdict::MeasuredOnly));
        json.attribute("not_measured", verification.count(Verdict::NotMeasured));
      });
      texts("notices", verification.notices);
      objects("kernels", verification.kernels, [&](auto &kernel) { writeKernel(kernel); });
      objects("findings", verification.findings, [&](const Finding &finding) {
        text("check", nameOf(finding.check));
        text("severity", nameOf(finding.severity));
        place(finding.location);
        text("message", finding.message);
      });
      objects("not_verified", verification.unverified, [&](const SkippedLaunches &skipped) {
        text("kernel", skipped.symbol);
        text("reason", skipped.reason);
        json.attribute("launches", skipped.launches);
      });
      objects("problems", outcome.problems, [&](const Problem &problem) {
        place(problem.location);
        text("message", problem.message);
        json.attribute("fatal", problem.fatal);
      });
    });
  }

private:
  void texts(llvm::StringRef name, llvm::ArrayRef<std::string> values) {
    json.attributeArray(name, [&] {
      for (const std::string &value : values)
        json.value(validUtf8(value));
    });
  }

  void place(const Location &location) {
    text("file", location.file);
    json.attribute("line", location.line);
    if (location.column != 0)
      json.attribute("column", location.column);
  }

  /// What is absent is null, and a figure that was not measured is left out: neither reads as 0.
  void counts(llvm::StringRef name, const std::optional<Counts> &counts, Space space) {
    if (!counts) {
      json.attribute(name, nullptr);
      return;
    }
    std::string unit = costOf(space, *counts).unit + std::string("s");
    json.attributeObject(name, [&] {
      for (auto [key, member] : countFields)
        if ((*counts).*member != 0 || key == unit)
          json.attribute(key, (*counts).*member);
    });
  }

  void writeRow(const Row &row) {
    if (!row.places.empty())
      place(row.places.front());
    if (row.places.size() > 1)
      objects("together_with", llvm::drop_begin(row.places), [&](auto &other) { place(other); });
    if (!row.arrays.empty())
      texts("arrays", row.arrays);
    text("space", nameOf(row.space));
    text("op", nameOf(row.op));
    text("certainty", nameOf(row.certainty));
    counts("predicted", row.predicted, row.space);
    counts("measured", row.measured, row.space);
    text("verdict", describe(row.verdict));
    if (!row.note.empty())
      text("note", row.note);
  }

  void writeKernel(const VerifiedKernel &kernel) {
    text("kernel", kernel.info.symbol);
    text("name", kernel.info.name);
    place(kernel.info.location);
    json.attribute("launches", kernel.launches);
    json.attribute("measured_launches", kernel.measuredLaunches);
    if (kernel.cost) {
      json.attributeBegin("predicted_cost");
      json.rawValue([&](llvm::raw_ostream &out) { writeJson(*kernel.cost, out); });
      json.attributeEnd();
      objects("estimates", kernel.estimates, [&](const Estimate &estimate) {
        text("name", estimate.name);
        json.attribute("predicted", estimate.predicted);
        json.attribute("measured", estimate.measured);
      });
    }
    for (bool counters : {false, true})
      objects(counters ? "counters" : "lines",
              llvm::make_filter_range(kernel.rows,
                                      [&](const Row &row) { return row.isCounter == counters; }),
              [&](const Row &row) { writeRow(row); });
    objects("reconciliation", kernel.reconciliation, [&](const Figure &figure) {
      text("name", figure.name);
      json.attribute("value", figure.value);
      json.attributeObject("parts", [&] {
        for (const Figure::Part &part : figure.parts)
          json.attribute(part.name, part.value);
      });
      texts("notes", figure.notes);
    });
  }
};

} // namespace

void writeVerificationJson(const Verification &verification, const Outcome &outcome,
                           llvm::raw_ostream &out) {
  Writer(out).write(verification, outcome);
  out << "\n";
}

} // namespace warplint
