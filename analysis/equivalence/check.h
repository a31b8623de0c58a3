#pragma once

// Runs both kernels of one trial, on one data set at a time.

#include "analysis/equivalence/outputs.h"
#include "analysis/equivalence/prepare.h"
#include "analysis/equivalence/sampling.h"

namespace warplint::equivalence {

/// What all trials of a comparison share.
class Bench {
public:
  Bench(Both<const Subject *> subjects, const Options &options);

  Both<const Code *> codes() const { return {&wholes[0], &wholes[1]}; }
  /// See `keepOnlyAddresses`.
  Both<const Code *> slices();

  Meter meter;
  /// Of the runs in which the two agreed.
  Both<std::vector<uint8_t>> ways;
  bool dependsOnData = false;
  /// Some results were equal only in precise runs, or were not shown to be equal but are close.
  bool isNumeric = false, isInexact = false;
  /// Where the two differ on special data alone.
  std::optional<Note> specialDifference;
  /// Of hazards that make no verdict.
  std::map<HazardKey, Note> notes;

private:
  engine::Owners owners;
  Both<Prepared> prepared;
  Both<Code> wholes;
  std::optional<Both<Code>> sliced;
};

struct Outcome {
  /// From the best to the worst.
  enum class Kind {
    /// It tells nothing: the launch is too large, or the old kernel refuses it.
    Skipped,
    Same,
    Reordered,
    /// They do not agree, but what the old kernel does here is not defined.
    Doubtful,
    Unknown,
    Different,
    Hazard,
  };

  Kind kind = Kind::Skipped;
  Note reason;
  std::optional<Witness> witness;
  std::vector<Hazard> hazards;
  /// The old kernel stored and printed nothing.
  bool isIdle = false;
  /// Other sizes or data would end in the same way.
  bool isFinal = false;
};

class Check {
public:
  Check(Trial trial, Bench &bench);

  /// No run may take more than `limit` steps. A larger launch is run in part.
  Outcome run(DataSet data, uint64_t limit);
  /// Gives extreme values to inputs that only one kernel reads, one at a time.
  Outcome runSpikes(uint64_t limit);
  /// Whether the new kernel went further in a buffer of unknown size than the old one on any data.
  std::optional<Note> overreach() const;
  std::vector<bool> writtenBuffers() const;
  /// Whether the first block of a kernel takes more than `limit` steps.
  bool hasLongBlocks(uint64_t limit);
  /// Whether the new kernel's last block starts by overflowing or leaving its buffers, and the old
  /// one's does not.
  bool onlyNewOverflows();
  bool isSampled() const { return sample.has_value(); }

  const Trial trial;
  /// Of the last data set.
  uint64_t steps = 0;
  /// A race of the old kernel in global memory, which no data led to.
  std::optional<Note> oldRace;

private:
  /// The offsets that a kernel accessed in a buffer.
  struct Reach {
    int64_t low = 0, high = 0;
    Location lowest, highest;
  };

  Run execute(unsigned side, const Plan &plan);
  Plan planFor(unsigned side) const;
  Outcome runWhole(uint64_t most);
  Outcome runSample();
  /// Sets `sample` if it finds one. Says whether the launches drift apart.
  bool chooseSample(uint64_t whole);
  bool overflowsInLastBlock(unsigned side);

  // judge.cpp
  static bool leavesBuffers(const Run &run);
  Scope scope() const { return {sample && sample->required ? &*sample->required : nullptr}; }
  Outcome judge(const Run &before, const Run &after);
  std::optional<Outcome> judgeShuffles(const Run &before, const Run &after);
  Outcome judgeMismatch(const Run &before, const Run &after, Mismatch mismatch,
                        std::vector<Hazard> hazards);
  std::vector<Hazard> newHazards(const Run &before, const Run &after, bool areUnlike);
  void keep(const Run &before, const Run &after);

  // explain.cpp
  static bool agree(const Mismatch &mismatch, bool sawTie);
  Mismatch explain(const Run &before, const Run &after, Mismatch mismatch);
  bool agreeIfRoundedAlike(bool sawTie);

  Bench &bench;
  Inputs inputs;
  uint64_t limit = 0, oldBlockSteps = 1;
  std::optional<Sample> sample;
  /// No sample was found, so that it needs all of `limit`.
  bool mustRunWhole = false, isTooLarge = false;
  /// See `Plan::shufflesZeros`.
  bool shufflesZeros = false;
  std::map<size_t, Both<Reach>> reaches;
};

} // namespace warplint::equivalence
