// The verdict that the outcomes of all trials make.

#include "analysis/equivalence/equivalence.h"

#include "analysis/equivalence/schedule.h"
#include "support/wording.h"

namespace warplint::equivalence {
namespace {

using Kind = Outcome::Kind;

class Comparer {
public:
  Comparer(Both<const Subject *> subjects, const Options &options)
      : options(options), bench(subjects, options), subjects(subjects) {}

  Comparison compare() {
    llvm::Expected<std::vector<Pairing>> pairings = pairLaunches(subjects, bench.codes());
    if (!pairings)
      return {.reason = {llvm::toString(pairings.takeError())}};
    schedule.run(*pairings);
    return conclude();
  }

private:
  /// Sizes at which the old kernel is not defined are passed over, if they are the fewer.
  Outcome outcomeOf(const Series &series) {
    if (series.worst.kind >= Kind::Unknown)
      return series.worst;
    const Outcome *doubt = nullptr;
    int balance = 0;
    for (const Entry &entry : series.entries) {
      if (entry.check.trial.kind != Trial::Kind::Ordinary)
        continue;
      if (std::optional<Note> note = entry.doubt ? std::nullopt : entry.check.overreach())
        return {Kind::Unknown, *note};
      // Two of the data sets leave many kernels idle.
      bool isDecided = entry.results > (entry.doubt ? 2U : 0U);
      balance += isDecided ? 1 : entry.doubt ? -2 : 0;
      if (entry.doubt && !isDecided && (!doubt || doubt->hazards.empty()))
        doubt = &*entry.doubt;
    }
    if (doubt && balance <= 0)
      return {doubt->hazards.empty() ? Kind::Doubtful : Kind::Hazard, doubt->reason, std::nullopt,
              doubt->hazards};
    if (doubt)
      notes.push_back(doubt->reason);
    if (series.entries.empty())
      return {.reason = {"no sizes were found at which both kernels are launched"}};
    if (llvm::any_of(series.entries, [](const Entry &entry) {
          return entry.results != 0 && entry.check.trial.kind != Trial::Kind::Variant;
        }))
      return series.worst;
    // Another launch may still give them something to do.
    if (!series.skipped)
      return {.kind = Kind::Same, .isIdle = true};
    return {.reason = *series.skipped};
  }

  /// A block that was made up counts only if the old kernel can run with it, and then all must tell
  /// the same.
  Outcome outcomeOfAll() {
    std::optional<Outcome> worst, unfit;
    const Series *unrefuted = nullptr, *refuted = nullptr;
    bool isIdle = true;
    for (const Series &series : schedule.all) {
      Outcome outcome = outcomeOf(series);
      bool isMadeUp = !series.pairing->madeUpBlock.empty(),
           isOpen = outcome.kind == Kind::Skipped || outcome.kind == Kind::Doubtful;
      if (isMadeUp && outcome.kind >= Kind::Different)
        refuted = &series;
      else if (isMadeUp && outcome.kind != Kind::Doubtful && !outcome.isIdle)
        unrefuted = &series;
      isIdle &= outcome.isIdle;
      if (isOpen)
        outcome.kind = Kind::Unknown;
      if (isOpen && isMadeUp)
        unfit = std::move(outcome);
      else if (!worst || outcome.kind > worst->kind)
        worst = std::move(outcome);
    }
    if (unrefuted && refuted)
      return {Kind::Unknown,
              {"the two differ in blocks of " + refuted->pairing->madeUpBlock +
               " threads but were not seen to in blocks of " + unrefuted->pairing->madeUpBlock +
               ", and no launch tells which is meant"}};
    if (isIdle)
      return {Kind::Unknown,
              {"neither kernel stores or prints anything at the sizes and on the data that were "
               "tried"}};
    return worst ? *worst : *unfit;
  }

  Coverage coverage() const {
    Gaps gaps = schedule.gapsOf(1);
    Coverage coverage{.dependsOnData = bench.dependsOnData,
                      .changedLines = gaps.changedLines,
                      .changedLinesRun = gaps.changedLinesRun,
                      .steps = bench.meter.steps};
    for (const Series &series : schedule.all)
      for (const Entry &entry : series.entries) {
        std::vector<std::string> &sizes =
            entry.check.isSampled() ? coverage.sampledSizes : coverage.wholeSizes;
        if (entry.agreements != 0 && !llvm::is_contained(sizes, entry.check.trial.sizes))
          sizes.push_back(entry.check.trial.sizes);
        coverage.dataSets = std::max(coverage.dataSets, entry.agreements);
        coverage.areLaunchesMadeUp |= !series.pairing->madeUpBlock.empty();
      }
    return coverage;
  }

  std::optional<Note> oldRace() const {
    for (const Series &series : schedule.all)
      if (series.main && series.main->check.oldRace && series.pairing->madeUpBlock.empty() &&
          llvm::all_of(series.entries, [](const Entry &entry) {
            return entry.check.oldRace || entry.results == 0 ||
                   entry.check.trial.kind != Trial::Kind::Ordinary;
          }))
        return series.main->check.oldRace;
    return std::nullopt;
  }

  Comparison conclude() {
    Outcome outcome = outcomeOfAll();
    if (outcome.kind < Kind::Different &&
        (bench.meter.isCancelled || bench.meter.steps > options.budget.most))
      outcome = {Kind::Unknown,
                 {bench.meter.isCancelled
                      ? "the comparison was cancelled"
                      : "it takes more than " + withCommas(options.budget.most) + " steps"}};
    for (unsigned side : {1, 0})
      if (std::optional<Note> gap =
              outcome.kind <= Kind::Reordered ? schedule.gapsOf(side).first : std::nullopt)
        outcome = {Kind::Unknown,
                   {gap->message + (side == 0 ? " of the old kernel" : ""), gap->location}};
    Verdict verdict = outcome.kind == Kind::Same        ? Verdict::Same
                      : outcome.kind == Kind::Reordered ? Verdict::Reordered
                      : outcome.kind == Kind::Different ? Verdict::Different
                      : outcome.kind == Kind::Hazard    ? Verdict::Hazard
                                                        : Verdict::Unknown;
    if (auto [old, now] = bench.codes(); verdict == Verdict::Reordered &&
                                         now->precision != Format::Integer &&
                                         now->precision < old->precision)
      notes.push_back({"the new kernel computes with fewer bits than the old one"});
    if (verdict == Verdict::Reordered && bench.isNumeric)
      notes.push_back({"the results are equal by identities of functions, or up to the rounding of "
                       "constants: that was checked by running both kernels with more digits"});
    if (verdict == Verdict::Reordered && bench.specialDifference)
      notes.push_back(*bench.specialDifference);
    if (schedule.isReduced)
      notes.push_back({"the blocks are too long to run, so each large argument was run with the "
                       "others made small"});
    llvm::append_range(notes, llvm::make_second_range(bench.notes));
    return {verdict,         verdict == Verdict::Unknown ? outcome.reason : Note(),
            outcome.witness, outcome.hazards,
            notes,           coverage(),
            oldRace()};
  }

  const Options &options;
  Bench bench;
  Both<const Subject *> subjects;
  Schedule schedule{bench};
  std::vector<Note> notes;
};

} // namespace

Comparison compare(const Subject &before, const Subject &after, const Options &options) {
  return Comparer({&before, &after}, options).compare();
}

} // namespace warplint::equivalence
