#pragma once

// Which trials and data sets are run, within the budget.

#include "analysis/equivalence/check.h"
#include "analysis/equivalence/coverage.h"

#include <deque>

namespace warplint::equivalence {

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

class Schedule {
public:
  explicit Schedule(Bench &bench) : bench(bench), options(bench.meter.options) {}

  /// `pairings` must outlive it.
  void run(llvm::ArrayRef<Pairing> pairings);
  /// In the runs so far.
  Gaps gapsOf(unsigned side) const;

  std::deque<Series> all;
  /// Some launch was run only as its `reductionsOf`.
  bool isReduced = false;

private:
  bool hasSpent(double share) const { return bench.meter.steps > share * options.budget.usual; }
  uint64_t usualLimit() const { return options.budget.usual / 2; }
  bool isCheap(const Entry &entry) const { return entry.check.steps <= options.budget.usual / 32; }
  static void take(Series &series, Entry &entry, Outcome outcome);
  bool runReduced(Series &series, Check &check);
  void runSizes(Series &series);
  void runLong();
  void runData(Series &series, DataSet data);
  void runMore(Series &series, std::vector<Trial> trials);
  void runDirected(Series &series);
  void runSpecial(Series &series);
  uint64_t variedIn(unsigned side) const;

  Bench &bench;
  const Options &options;
};

} // namespace warplint::equivalence
