#include "analysis/equivalence/schedule.h"

namespace warplint::equivalence {
namespace {

using Kind = Outcome::Kind;

constexpr unsigned mostDataSets = 3 * DataSet::kinds;

bool isSettled(const Series &series) {
  return series.worst.kind >= Kind::Different || series.worst.isFinal;
}

bool isLong(const Entry &entry) {
  return llvm::is_contained({Trial::Kind::Long, Trial::Kind::PastCap}, entry.check.trial.kind);
}

} // namespace

void Schedule::run(llvm::ArrayRef<Pairing> pairings) {
  for (const Pairing &pairing : pairings) {
    Series &series = all.emplace_back(&pairing);
    for (Trial &trial : trialsOf(pairing, bench.codes(), options.given))
      series.entries.push_back({{std::move(trial), bench}});
    runSizes(series);
    if (isSettled(series) && pairing.madeUpBlock.empty())
      return;
  }
  for (unsigned number = 1; number < mostDataSets; ++number)
    for (Series &series : all)
      if (bench.dependsOnData || series.worst.kind == Kind::Unknown)
        runData(series, {number});
  for (Series &series : all)
    runDirected(series);
  runLong();
  for (Series &series : all)
    runSpecial(series);
}

void Schedule::take(Series &series, Entry &entry, Outcome outcome) {
  if (entry.check.trial.isImagined && outcome.kind > Kind::Doubtful)
    outcome = {.kind =
                   entry.check.trial.kind == Trial::Kind::Variant ? Kind::Skipped : Kind::Unknown,
               .reason = {"the two differ at " + entry.check.trial.sizes +
                          ", which the host code does not launch"}};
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

/// Says whether smaller arguments stand for a launch whose blocks are too long.
bool Schedule::runReduced(Series &series, Check &check) {
  if (reductionsOf(check.trial, bench.codes(), 4).empty() || !check.hasLongBlocks(usualLimit()) ||
      check.onlyNewOverflows())
    return false;
  for (uint64_t modulus : {4, 128}) {
    std::vector<std::pair<Entry, Outcome>> passed;
    std::vector<Trial> trials = reductionsOf(check.trial, bench.codes(), modulus);
    for (Trial &trial : trials) {
      Entry entry{{std::move(trial), bench}};
      Outcome outcome = entry.check.run({}, options.budget.most / 8);
      if ((outcome.kind != Kind::Same && outcome.kind != Kind::Reordered) || outcome.isIdle ||
          entry.check.oldRace)
        break;
      passed.emplace_back(std::move(entry), std::move(outcome));
    }
    if (passed.size() < trials.size())
      continue;
    for (auto &[entry, outcome] : passed)
      take(series, series.entries.emplace_back(std::move(entry)), std::move(outcome));
    isReduced = true;
    return true;
  }
  return false;
}

/// The first data set, at every size that the budget allows but the long ones.
void Schedule::runSizes(Series &series) {
  const Budget &budget = options.budget;
  const size_t count = series.entries.size();
  unsigned tried = 0;
  for (size_t index = 0; index < count && !isSettled(series); ++index) {
    Entry &entry = series.entries[index];
    const bool isHuge = entry.check.trial.kind == Trial::Kind::Huge,
               isNeeded = !isHuge && tried < 2;
    if (isLong(entry) ||
        (isHuge ? hasSpent(1.5) : (tried >= 8 && hasSpent(1)) || (!isNeeded && hasSpent(4))))
      continue;
    if (isNeeded && runReduced(series, entry.check)) {
      ++tried;
      continue;
    }
    take(series, entry,
         entry.check.run({}, isNeeded ? budget.most / (count == 1 ? 1 : 4)
                             : isHuge ? budget.wholeLaunch / 4
                                      : usualLimit()));
    tried += entry.results != 0 || entry.check.steps > usualLimit();
  }

  // The largest that is cheap, or else the cheapest.
  auto merit = [&](const Entry &entry) {
    auto steps = static_cast<double>(entry.check.steps);
    return std::tuple(entry.check.trial.kind == Trial::Kind::Ordinary && steps > 0, entry.results,
                      entry.agreements, isCheap(entry) ? steps : -steps);
  };
  if (!series.entries.empty())
    series.main = &*std::ranges::max_element(series.entries, {}, merit);
}

/// The long trials have a budget of their own, so that they take nothing from the data sets.
void Schedule::runLong() {
  const uint64_t end = bench.meter.steps + options.budget.usual;
  for (Series &series : all)
    for (Entry &entry : series.entries) {
      bool isPastCap = entry.check.trial.kind == Trial::Kind::PastCap;
      if (isLong(entry) && !entry.check.trial.isImagined && !isSettled(series) &&
          (isPastCap || bench.meter.steps < end))
        take(series, entry,
             entry.check.run({}, isPastCap ? options.budget.most / 8 : usualLimit()));
    }
}

void Schedule::runData(Series &series, DataSet data) {
  bool isFirstRound = data.number < DataSet::kinds;
  for (Entry &entry : series.entries) {
    bool isNeeded = isFirstRound && &entry == series.main &&
                    (&series == &all.front() ? data.number <= 2 || isCheap(entry) || !hasSpent(4)
                                             : entry.results == 0 || !hasSpent(2));
    double share = isFirstRound ? 0.5 + 0.5 * data.number / DataSet::kinds : 0.25;
    bool isAffordable = entry.check.steps != 0 && entry.check.trial.kind == Trial::Kind::Ordinary &&
                        bench.meter.steps + entry.check.steps < share * options.budget.usual;
    if (!isSettled(series) && (isNeeded || isAffordable))
      take(series, entry, entry.check.run(data, std::max(4 * entry.check.steps, usualLimit())));
  }
}

void Schedule::runMore(Series &series, std::vector<Trial> trials) {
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
void Schedule::runDirected(Series &series) {
  if (!series.main || series.worst.kind > Kind::Reordered)
    return;
  for (Entry &entry : series.entries)
    if (bench.dependsOnData && entry.agreements != 0 && !entry.check.isSampled() &&
        series.worst.kind <= Kind::Reordered &&
        bench.meter.steps + entry.check.steps < 1.5 * options.budget.usual)
      take(series, entry, entry.check.runSpikes(usualLimit()));
  // A guard such as `if (sum == 0)` needs a kind of data that a large launch has not had yet.
  using enum DataSet::Kind;
  for (DataSet::Kind kind : {Zeros, Sparse, Thresholds, Wide, Positive, Descending})
    if (bench.dependsOnData && series.worst.kind <= Kind::Reordered &&
        series.main->agreements < DataSet::kinds &&
        bench.meter.steps + series.main->check.steps < options.budget.most / 4 &&
        (gapsOf(0).first || gapsOf(1).first))
      take(series, *series.main,
           series.main->check.run({static_cast<unsigned>(kind)},
                                  std::max(4 * series.main->check.steps, usualLimit())));
  const Check &main = series.main->check;
  runMore(series, variantsOf(main.trial, bench.codes(), main.writtenBuffers()));
  for (Trial &trial : misalignmentsOf(main.trial, bench.codes()))
    if (gapsOf(0).first || gapsOf(1).first)
      runMore(series, {std::move(trial)});
  std::set<int64_t> constants = gapsOf(0).constants;
  constants.merge(gapsOf(1).constants);
  for (int64_t constant : constants)
    if (constant > 1 && constant < INT32_MAX)
      runMore(series, trialsAround(constant, *series.pairing, bench.codes(), options.given));
}

/// Equal hashes hold for NaNs too. But a choice that goes alike for all real numbers may not for
/// them: `x < 0 ? 0 : x` keeps a NaN, and `fmaxf(x, 0)` does not.
void Schedule::runSpecial(Series &series) {
  auto hasFloats = [](const Instruction &at) { return at.format != Format::Integer; };
  if (!series.main || !bench.dependsOnData ||
      llvm::none_of(llvm::concat<const Instruction>(bench.codes()[0]->instructions,
                                                    bench.codes()[1]->instructions),
                    hasFloats))
    return;
  using enum DataSet::Special;
  for (auto special : {Scattered, SignedZeros, NotANumber, MinusInfinity, Infinity, Signs})
    for (Entry &entry : series.entries) {
      bool isNeeded =
          &entry == series.main && (special <= SignedZeros || isCheap(entry) || !hasSpent(4));
      bool isTiny = entry.check.steps < options.budget.usual / 1024 &&
                    entry.check.trial.kind == Trial::Kind::Ordinary;
      if (series.worst.kind == Kind::Same && entry.agreements != 0 && (isNeeded || isTiny))
        take(series, entry,
             entry.check.run({0, special}, std::max(4 * entry.check.steps, usualLimit())));
    }
}

/// What the host's unknowns can change of a kernel's launches.
uint64_t Schedule::variedIn(unsigned side) const {
  uint64_t varied = 0;
  for (const Series &series : all)
    for (const Entry &entry : series.entries) {
      if (entry.check.trial.isImagined)
        continue;
      const Start &first = series.entries[0].check.trial.starts[side],
                  &start = entry.check.trial.starts[side];
      varied |= (start.grid != first.grid ? depends::grid : 0) |
                (start.block != first.block ? depends::block : 0);
      for (auto [index, parameter] : llvm::enumerate(bench.codes()[side]->parameters))
        if (start.argument(parameter) != first.argument(parameter))
          varied |= depends::parameter(index);
    }
  return varied;
}

Gaps Schedule::gapsOf(unsigned side) const {
  bool isSampled = llvm::any_of(all, [](const Series &series) {
    return llvm::any_of(series.entries, [](const Entry &entry) { return entry.check.isSampled(); });
  });
  return gapsIn(*bench.codes()[side], *bench.codes()[1 - side], bench.ways[side], variedIn(side),
                isSampled);
}

} // namespace warplint::equivalence
