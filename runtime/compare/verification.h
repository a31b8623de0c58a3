#pragma once

// Predicted beside measured:
//
//   Recording ─ launchesOf ─► the analysis ─► Report ─┬─ lines.h      each source line
//       └─────────────────────────────────────────────┼─ counters.h   each kernel's totals
//                                                     └─ reconcile.h  what else the GPU counted

#include "analysis/report/report.h"
#include "runtime/recording/recording.h"

namespace warplint {

/// Over several launches, the verdict that comes last in this list wins.
enum class Verdict {
  NotMeasured,
  Confirmed,
  /// There is no exact prediction, or the measurement cannot decide.
  MeasuredOnly,
  /// An exact prediction is wrong.
  Contradicted,
};

/// "measured only".
const char *describe(Verdict verdict);

/// One kind of access, on one line of a kernel or in all of it.
struct Row {
  Space space = Space::Global;
  Op op = Op::Load;
  /// Whether this is a hardware counter, for the whole kernel.
  bool isCounter = false;
  /// Several where the measurement cannot tell them apart; none for a counter, or for instructions
  /// without a line in the sources.
  std::vector<Location> places;
  std::vector<std::string> arrays;
  Certainty certainty = Certainty::Unknown;
  std::optional<Counts> predicted;
  /// A counter has no ideal figures, and neither has local memory.
  std::optional<Counts> measured;
  /// Whether `measured` comes from patched code that is known to differ from the hardware at times.
  bool needsCounter = false;
  bool hasCopies = false;
  Verdict verdict = Verdict::NotMeasured;
  /// Why the verdict is not plainly "confirmed".
  std::string note;

  bool hasLineOf(const Location &place) const;

  /// Takes in the figures of another line or launch. The verdict is left alone.
  void add(const Row &other);
};

/// The sectors or wavefronts that a row is judged by.
Cost costOf(Space space, const Counts &counts);

/// A figure of the hardware's, with what it is made of.
struct Figure {
  struct Part {
    std::string name;
    int64_t value = 0;
  };

  /// "L2 read sectors".
  std::string name;
  double value = 0;
  /// They add up to `value`, if there are any.
  std::vector<Part> parts;
  /// The causes of what is unexplained or looks impossible.
  std::vector<std::string> notes;
};

/// A figure of the cost model beside its counter. However far apart, they contradict nothing.
struct Estimate {
  const char *name = "";
  uint64_t predicted = 0;
  std::optional<uint64_t> measured;
};

/// What one access took in the recorded launches that its analysis stands for.
struct MeasuredAccess {
  Counts sum;
  uint64_t launches = 0;
};

/// The sums over the recorded launches of one kernel.
struct VerifiedKernel {
  KernelInfo info;
  /// The first launch.
  Launch launch;
  uint64_t launches = 0;
  uint64_t measuredLaunches = 0;
  std::vector<Row> rows;
  /// Empty without hardware counters.
  std::vector<Figure> reconciliation;
  /// None unless all its launches have one, without guessed trips.
  std::optional<LaunchCost> cost;
  /// Empty without `cost`. If any launches have counters, it is for those alone.
  std::vector<Estimate> estimates;
  /// Into `Report::kernels`.
  unsigned index = 0;
  /// By index into `Report::accesses`; see `measureAccesses`.
  std::map<unsigned, MeasuredAccess> measurements;
  /// What shows that the code is no longer what was recorded; empty if nothing does.
  std::string change;
};

struct Verification {
  std::string device;
  /// In the order of their first launch.
  std::vector<VerifiedKernel> kernels;
  /// Waste that only the measurement shows.
  std::vector<Finding> findings;
  /// Launches that were not recorded, not measured or not analysed.
  std::vector<SkippedLaunches> unverified;
  std::vector<std::string> notices;

  size_t count(Verdict verdict) const;
};

/// The distinct launches to analyse, by `signatureOf` their kernel.
std::map<std::string, std::vector<Launch>> launchesOf(const Recording &recording);

/// `report` comes from `launchesOf(recording)`, analysed with `options`.
Verification verify(const Recording &recording, const Report &report,
                    const AnalysisOptions &options);

} // namespace warplint
