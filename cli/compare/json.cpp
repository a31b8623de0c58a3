#include "cli/compare/formats.h"

#include "analysis/report/names.h"
#include "cli/json_fields.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/JSON.h>

namespace warplint {
namespace {

using equivalence::Comparison, equivalence::Coverage, equivalence::Event, equivalence::Hazard,
    equivalence::Verdict, equivalence::Witness;

constexpr std::array hazardNames{"race", "out-of-bounds", "misaligned", "divergent-barrier",
                                 "unwritten-read"};

class PairWriter : JsonFields {
public:
  explicit PairWriter(llvm::raw_ostream &out) : JsonFields(out) {}

  void write(const KernelPair &pair, const Judgement &judgement) {
    const Costs &costs = pair.costs;
    json.object([&] {
      text("before", costs.before.name);
      text("after", costs.after.name);
      if (pair.results)
        json.attribute("verdict", equivalence::nameOf(pair.results->verdict));
      number("gain", costs.gain());
      json.attribute("accepted", judgement.standing == Standing::Accepted);
      json.attribute("identical", pair.isIdentical);
      json.attributeObject("before_location", [&] { place(costs.before.location); });
      json.attributeObject("after_location", [&] { place(costs.after.location); });
      if (pair.results)
        write(*pair.results);
      if (!costs.gap.empty())
        text("unpriced", costs.gap);
      objects("launches", costs.launches, [&](const Costs::Pair &launch) {
        number("gain", launch.gain());
        json.attributeObject("sizes", [&] {
          for (const Size &size : launch.before.launch.sizes)
            json.attribute(validUtf8(size.key), size.value);
        });
        json.attributeObject("before", [&] { write(launch.before, costs.before); });
        json.attributeObject("after", [&] { write(launch.after, costs.after); });
      });
    });
  }

private:
  /// The stream would write 6.4 as 6.4000000000000004.
  void number(llvm::StringRef name, std::optional<double> value) {
    if (!value)
      return;
    json.attributeBegin(name);
    json.rawValue(
        [&](llvm::raw_ostream &out) { out << llvm::format("%.15g", rounded(*value, 3)); });
    json.attributeEnd();
  }

  void place(const Location &location) {
    text("file", location.file);
    json.attribute("line", location.line);
    json.attribute("column", location.column);
  }

  void write(const Event &event) {
    place(event.location);
    json.attribute("block", llvm::json::Array(event.block));
    json.attribute("thread", llvm::json::Array(event.thread));
  }

  void write(const equivalence::Note &note) {
    text("message", note.message);
    if (note.location)
      place(*note.location);
  }

  void write(const Witness &witness) {
    text("sizes", witness.sizes);
    text("element", witness.element);
    for (const Witness::Side *side : {&witness.before, &witness.after})
      json.attributeObject(side == &witness.before ? "before" : "after", [&] {
        text("value", side->value);
        if (side->store)
          write(*side->store);
      });
  }

  void write(const Coverage &coverage) {
    for (const auto *sizes : {&coverage.wholeSizes, &coverage.sampledSizes})
      json.attributeArray(sizes == &coverage.wholeSizes ? "whole_sizes" : "sampled_sizes", [&] {
        for (const std::string &each : *sizes)
          json.value(validUtf8(each));
      });
    json.attribute("data_sets", coverage.dataSets);
    json.attribute("depends_on_data", coverage.dependsOnData);
    json.attribute("launches_made_up", coverage.areLaunchesMadeUp);
    json.attribute("changed_lines", coverage.changedLines);
    json.attribute("changed_lines_run", coverage.changedLinesRun);
    json.attribute("steps", coverage.steps);
  }

  void write(const Comparison &results) {
    if (results.verdict == Verdict::Unknown)
      json.attributeObject("reason", [&] { write(results.reason); });
    if (results.witness)
      json.attributeObject("witness", [&] { write(*results.witness); });
    objects("hazards", results.hazards, [&](const Hazard &hazard) {
      json.attribute("kind", hazardNames.at(static_cast<size_t>(hazard.kind)));
      text("message", hazard.message);
      text("sizes", hazard.sizes);
      write(hazard.event);
      if (hazard.other)
        json.attributeObject("other", [&] { write(*hazard.other); });
    });
    objects("notes", results.notes, [&](const equivalence::Note &note) { write(note); });
    json.attributeObject("coverage", [&] { write(results.coverage); });
  }

  void write(const PricedLaunch &priced, const KernelInfo &kernel) {
    json.attribute("code", warplint::nameOf(kernel.code));
    json.attribute("grid", llvm::json::Array(priced.launch.grid));
    json.attribute("block", llvm::json::Array(priced.launch.block));
    json.attribute("registers", kernel.registers);
    json.attribute("spill_bytes", kernel.spillBytes);
    if (const std::optional<LaunchCost> &cost = priced.cost) {
      text("gpu", cost->gpu);
      json.attribute("nanoseconds", cost->nanoseconds);
      json.attribute("limit", warplint::nameOf(cost->limit));
      json.attribute("sectors", cost->traffic.l1);
      json.attribute("wavefronts", cost->traffic.sharedWavefronts);
      number("occupancy", cost->occupancy);
    }
  }
};

} // namespace

std::string jsonOf(const KernelPair &pair, const Judgement &judgement) {
  std::string text;
  llvm::raw_string_ostream out(text);
  PairWriter(out).write(pair, judgement);
  return text;
}

} // namespace warplint
