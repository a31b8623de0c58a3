// Which trials and data sets are run, and the verdict that their outcomes make.

#include "analysis/equivalence/equivalence.h"

#include "analysis/equivalence/check.h"
#include "analysis/equivalence/coverage.h"
#include "support/wording.h"

#include <deque>

namespace warplint::equivalence {
namespace {

using Kind = Outcome::Kind;

struct Entry {
  Check check;
  /// The data sets on which the two agreed.
  unsigned agreements = 0;
  /// Those on which the old kernel also had a result.
  unsigned results = 0;
  /// Set if they did not agree on some data where the old kernel is not defined.
  std::optional<Outcome> doubt;
};

/// The trials of one pairing.
struct Series {
  const Pairing *pairing = nullptr;
  std::deque<Entry> entries;
  Outcome worst;
  /// Why the first trial that told nothing did not.
  std::optional<Note> skipped;
  /// The one that gets every data set, and the variants of its pointers.
  Entry *main = nullptr;
};

class Comparer {
public:
  Comparer(Both<const Subject *> subjects, const Options &options)
      : options(options), bench(subjects, options), subjects(subjects) {}

  Comparison compare() {
    llvm::Expected<std::vector<Pairing>> pairings = pairLaunches(subjects, bench.codes());
    if (!pairings)
      return {.reason = {llvm::toString(pairings.takeError())}};
    for (const Pairing &pairing : *pairings) {
      Series &series = all.emplace_back(&pairing);
      for (Trial &trial : trialsOf(pairing, bench.codes(), options.given))
        series.entries.push_back({{std::move(trial), bench}});
      runSizes(series);
      if (isSettled(series) && pairing.madeUpBlock.empty())
        return conclude();
    }
    for (unsigned number = 1; number < mostDataSets && bench.dependsOnData; ++number)
      for (Series &series : all)
        runData(series, {number});
    for (Series &series : all)
      runDirected(series);
    return conclude();
  }

private:
  static constexpr unsigned mostDataSets = 3 * DataSet::kinds;

  bool hasSpent(double share) const { return bench.meter.steps > share * options.budget.usual; }
  static bool isSettled(const Series &series) {
    return series.worst.kind >= Kind::Different || series.worst.isFinal;
  }
  uint64_t usualLimit() const { return options.budget.usual / 2; }

  void take(Series &series, Entry &entry, Outcome outcome) {
    entry.agreements += outcome.kind == Kind::Same || outcome.kind == Kind::Reordered;
    entry.results +=
        (outcome.kind == Kind::Same || outcome.kind == Kind::Reordered) && !outcome.isIdle;
    if (outcome.kind == Kind::Skipped && entry.agreements == 0 && !series.skipped &&
        !outcome.reason.message.empty())
      series.skipped = outcome.reason;
    if (outcome.kind == Kind::Doubtful)
      entry.doubt = entry.doubt ? std::move(entry.doubt) : std::move(outcome);
    else if (outcome.kind > series.worst.kind)
      series.worst = std::move(outcome);
  }

  /// The first data set, at every size that the budget allows.
  void runSizes(Series &series) {
    bool isOnly = series.entries.size() == 1;
    unsigned tried = 0;
    for (Entry &entry : series.entries) {
      bool isHuge = entry.check.trial.kind == Trial::Kind::Huge;
      if (isSettled(series) ||
          (isHuge ? hasSpent(1.5) : (tried >= 8 && hasSpent(1)) || (tried >= 2 && hasSpent(4))))
        continue;
      take(series, entry,
           entry.check.run({}, !isHuge && tried < 2 ? options.budget.most / (isOnly ? 1 : 4)
                               : isHuge             ? options.budget.wholeLaunch / 4
                                                    : usualLimit()));
      tried += entry.results != 0 || entry.check.steps > usualLimit();
    }

    // The largest that is cheap, or else the cheapest.
    auto merit = [&](const Entry &entry) {
      auto steps = static_cast<double>(entry.check.steps);
      return std::tuple(entry.check.trial.kind == Trial::Kind::Ordinary && steps > 0, entry.results,
                        entry.agreements, steps <= options.budget.usual / 32.0 ? steps : -steps);
    };
    if (!series.entries.empty())
      series.main = &*std::ranges::max_element(series.entries, {}, merit);
  }

  void runData(Series &series, DataSet data) {
    using Data = DataSet::Kind;
    // Where results were not shown to be equal, only tame data can show that they differ.
    if (series.worst.kind == Kind::Unknown && data.kind() != Data::Positive &&
        data.kind() != Data::Sparse)
      return;
    bool isFirstRound = data.number < DataSet::kinds;
    for (Entry &entry : series.entries) {
      bool isNeeded = isFirstRound && &entry == series.main &&
                      (&series == &all.front() ? data.number <= 2 || !hasSpent(4)
                                               : entry.results == 0 || !hasSpent(2));
      double share = isFirstRound ? 0.5 + 0.5 * data.number / DataSet::kinds : 0.25;
      bool isAffordable = entry.check.steps != 0 &&
                          entry.check.trial.kind == Trial::Kind::Ordinary &&
                          bench.meter.steps + entry.check.steps < share * options.budget.usual;
      if (!isSettled(series) && (isNeeded || isAffordable))
        take(series, entry, entry.check.run(data, std::max(4 * entry.check.steps, usualLimit())));
    }
  }

  void runMore(Series &series, std::vector<Trial> trials) {
    for (Trial &trial : trials) {
      if (series.worst.kind > Kind::Reordered || hasSpent(3))
        return;
      Entry &entry = series.entries.emplace_back(Entry{{std::move(trial), bench}});
      for (unsigned number = 0; number < (bench.dependsOnData ? 3 : 1) && !entry.doubt; ++number)
        take(series, entry,
             entry.check.run({number},
                             std::max(2 * series.main->check.steps, options.budget.wholeLaunch)));
    }
  }

  /// The trials and the data that what has run so far calls for.
  void runDirected(Series &series) {
    if (!series.main || series.worst.kind > Kind::Reordered)
      return;
    for (Entry &entry : series.entries)
      if (bench.dependsOnData && entry.agreements != 0 && !entry.check.isSampled() &&
          series.worst.kind <= Kind::Reordered &&
          bench.meter.steps + entry.check.steps < 1.5 * options.budget.usual)
        take(series, entry, entry.check.runSpikes(usualLimit()));
    const Check &main = series.main->check;
    runMore(series, variantsOf(main.trial, bench.codes(), main.writtenBuffers()));
    std::set<int64_t> constants = gapsOf(0).constants;
    constants.merge(gapsOf(1).constants);
    for (int64_t constant : constants)
      if (constant > 1 && constant < INT32_MAX)
        runMore(series, trialsAround(constant, *series.pairing, bench.codes(), options.given));
  }

  /// What the host's unknowns can change of a kernel's launches.
  uint64_t variedIn(unsigned side) const {
    uint64_t varied = 0;
    for (const Series &series : all)
      for (const Entry &entry : series.entries) {
        const Start &first = series.entries[0].check.trial.starts[side],
                    &start = entry.check.trial.starts[side];
        varied |= (start.grid != first.grid ? depends::grid : 0) |
                  (start.block != first.block ? depends::block : 0);
        for (auto [index, parameter] : llvm::enumerate(bench.codes()[side]->parameters))
          if (std::pair place(parameter.position, parameter.offset);
              start.arguments.at(place) != first.arguments.at(place))
            varied |= depends::parameter(index);
      }
    return varied;
  }

  Gaps gapsOf(unsigned side) const {
    bool isSampled = llvm::any_of(all, [](const Series &series) {
      return llvm::any_of(series.entries,
                          [](const Entry &entry) { return entry.check.isSampled(); });
    });
    return gapsIn(*bench.codes()[side], *bench.codes()[1 - side], bench.ways[side], variedIn(side),
                  isSampled);
  }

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
    for (const Series &series : all) {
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
    Gaps gaps = gapsOf(1);
    Coverage coverage{.dependsOnData = bench.dependsOnData,
                      .changedLines = gaps.changedLines,
                      .changedLinesRun = gaps.changedLinesRun,
                      .steps = bench.meter.steps};
    for (const Series &series : all)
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
    for (const Series &series : all)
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
              outcome.kind <= Kind::Reordered ? gapsOf(side).first : std::nullopt)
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
    llvm::append_range(notes, llvm::make_second_range(bench.notes));
    return {verdict,         verdict == Verdict::Unknown ? outcome.reason : Note(),
            outcome.witness, outcome.hazards,
            notes,           coverage(),
            oldRace()};
  }

  const Options &options;
  Bench bench;
  Both<const Subject *> subjects;
  std::deque<Series> all;
  std::vector<Note> notes;
};

} // namespace

Comparison compare(const Subject &before, const Subject &after, const Options &options) {
  return Comparer({&before, &after}, options).compare();
}

} // namespace warplint::equivalence
