#include "cli/compare/judgement.h"

#include "support/wording.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

using equivalence::Verdict;

std::string quoted(const KernelInfo &kernel) { return inQuotes(shortName(kernel.name)); }

/// "'a'" and "'b'", or "the old 'a'" and "the new 'a'".
std::pair<std::string, std::string> namesIn(const Costs &costs) {
  if (costs.before.name == costs.after.name)
    return {"the old one", "the new " + quoted(costs.after)};
  return {quoted(costs.before), quoted(costs.after)};
}

std::string threadOf(const equivalence::Event &event) {
  auto text = [](llvm::ArrayRef<uint32_t> index) {
    while (index.size() > 1 && index.back() == 0)
      index = index.drop_back();
    return llvm::formatv(index.size() == 1 ? "{0}" : "({0})",
                         llvm::make_range(index.begin(), index.end()))
        .str();
  };
  return "thread " + text(event.thread) + " of block " + text(event.block);
}

void addWitness(const equivalence::Witness &witness, const Costs &costs, std::vector<Note> &notes) {
  auto add = [&](const equivalence::Witness::Side &side, const KernelInfo &kernel,
                 const std::string &which) {
    if (side.store)
      notes.push_back({side.store->location, "in the " + which + " kernel, " +
                                                 threadOf(*side.store) + " stores " + side.value +
                                                 " to " + witness.element});
    else
      notes.push_back(
          {kernel.location, "the " + which + " kernel stores nothing to " + witness.element});
  };
  add(witness.before, costs.before, "old");
  add(witness.after, costs.after, "new");
}

std::vector<Note> evidenceOf(const KernelPair &pair) {
  const equivalence::Comparison &results = *pair.results;
  const Location &kernel = pair.costs.after.location;
  std::vector<Note> notes;
  for (const equivalence::Hazard &hazard : results.hazards) {
    if (&hazard != results.hazards.data() || results.verdict != Verdict::Hazard)
      notes.push_back({hazard.event.location, hazard.message});
    if (hazard.other)
      notes.push_back({hazard.other->location, threadOf(*hazard.other) + " is here"});
  }
  if (results.witness)
    addWitness(*results.witness, pair.costs, notes);
  if (pair.isIdentical && results.verdict == Verdict::Same)
    notes.push_back({kernel, "code and launches are identical"});
  else if (results.verdict == Verdict::Same || results.verdict == Verdict::Reordered)
    notes.push_back({kernel, describe(results.coverage)});
  for (const equivalence::Note &note : results.notes)
    notes.push_back({note.location.value_or(kernel), note.message});
  return notes;
}

void addVerdict(const KernelPair &pair, const Tolerance &tolerance, Judgement &judgement) {
  Verdict verdict = pair.results->verdict;
  auto [old, current] = namesIn(pair.costs);
  Note objection = objectionIn(*pair.results);
  Finding finding{.location =
                      objection.location.line != 0 ? objection.location : pair.costs.after.location,
                  .notes = evidenceOf(pair)};
  Standing &standing = judgement.standing;
  switch (verdict) {
  case Verdict::Same:
    finding.message = current + " stores the same values as " + old;
    break;
  case Verdict::Reordered:
    finding.message = current + " computes the same real numbers as " + old +
                      ", and may round them differently" +
                      (tolerance.reorders ? "" : "; --reorder accepts that");
    standing = tolerance.reorders ? Standing::Accepted : Standing::Rejected;
    break;
  case Verdict::Different:
    finding.message = current + " differs from " + old + ": " + objection.message;
    standing = Standing::Rejected;
    break;
  case Verdict::Hazard:
    finding.message = current + " has a hazard that " + old + " has not: " + objection.message;
    standing = Standing::Rejected;
    break;
  case Verdict::Unknown:
    finding.message = current + " cannot be compared with " + old + ": " + objection.message;
    standing = Standing::Undecided;
    break;
  }
  finding.severity = standing == Standing::Accepted ? Severity::Remark : Severity::Error;
  judgement.statements.push_back({nameOf(verdict).str(), std::move(finding)});
}

std::string changeText(double gain) {
  constexpr double noticeable = 1.05;
  if (gain >= noticeable)
    return gainText(gain) + " as fast";
  return 1 / gain >= noticeable ? gainText(1 / gain) + " as slow" : "about as fast";
}

void addCost(const KernelPair &pair, const Tolerance &tolerance, Judgement &judgement) {
  const Costs &costs = pair.costs;
  auto [old, current] = namesIn(costs);
  Statement statement{"cost", {.severity = Severity::Remark, .location = costs.after.location}};
  Finding &finding = statement.finding;
  const Costs::Pair *worst = costs.worst();
  if (worst != nullptr && *worst->gain() * tolerance.maxSlowdown < 1) {
    statement.rule = "slower";
    finding.severity = Severity::Error;
    finding.message = current + " takes about " +
                      durationText(static_cast<double>(worst->after.cost->nanoseconds)) + " on " +
                      deviceText(*worst->after.cost) + ", and " + old + " " +
                      durationText(static_cast<double>(worst->before.cost->nanoseconds)) + ": " +
                      decimal(1 / *worst->gain()) + " times as long, where --max-slowdown allows " +
                      decimal(tolerance.maxSlowdown);
    judgement.standing = Standing::Rejected;
  } else if (worst != nullptr) {
    finding.message = current + " is estimated to be " + changeText(*costs.gain()) + " as " + old +
                      " on " + deviceText(*worst->after.cost);
  } else {
    finding.message = current + " cannot be priced against " + old + ": " + costs.gap;
  }
  if (worst != nullptr && !costs.gap.empty())
    finding.notes.push_back({finding.location, "a launch is not priced: " + costs.gap});
  // Then nothing at all would vouch for the pair.
  if (!costs.gap.empty() && !pair.results && !pair.isIdentical) {
    judgement.standing = std::max(judgement.standing, Standing::Undecided);
    finding.severity = Severity::Error;
  }
  judgement.statements.push_back(std::move(statement));
}

} // namespace

Judgement judge(const KernelPair &pair, const Tolerance &tolerance) {
  Judgement judgement;
  if (pair.results)
    addVerdict(pair, tolerance, judgement);
  addCost(pair, tolerance, judgement);
  return judgement;
}

std::vector<Rule> comparisonRules() {
  auto rule = [](const std::string &name, const char *summary, Severity severity) {
    return Rule{name, summary, "Run `warplint compare` for the witness and the costs.", severity};
  };
  return {
      rule("same", "Every stored value comes from the same operations on the same inputs",
           Severity::Remark),
      rule("reordered", "Results are equal as real numbers, and may round differently",
           Severity::Error),
      rule("different", "The new kernel stores another value", Severity::Error),
      rule("hazard", "The new kernel has a race, a bad access or a divergent barrier",
           Severity::Error),
      rule("unknown", "The kernels could not be compared", Severity::Error),
      rule("cost", "The estimated time of the new kernel beside the old one's", Severity::Remark),
      rule("slower", "The estimated time grows more than is allowed", Severity::Error)};
}

} // namespace warplint
