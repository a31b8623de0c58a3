#pragma once

// Whether two kernels give the same results. Both are run, on the same sizes and data:
//
//   IR ─► prepare ─► translate ─► Code ─┐
//   launches ─► trials ─► data sets ────┴► run both ─► outputs, hazards, coverage ─► Comparison
//
// Beside its bits each value carries a hash of how it was computed, and a fingerprint of the real
// number that it stands for; see value.h.

#include "analysis/kernel/hints.h"
#include "analysis/report/launch.h"

#include <llvm/ADT/StringRef.h>

#include <functional>
#include <string>
#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace warplint::equivalence {

enum class Verdict { Same, Reordered, Different, Hazard, Unknown };

/// "same", "reordered", and so on.
llvm::StringRef nameOf(Verdict verdict);

/// One of the two kernels.
struct Subject {
  /// As `lower` gives it, before `analyze` has changed its module. It is only read.
  const llvm::Function *function = nullptr;
  /// The two kernels' launches are paired in order if they are equally many, and else by the sizes
  /// that they can be made at. A launch without functions stands for its own numbers. If only one
  /// kernel has launches, both get those. If neither has, launches are made up.
  std::vector<Launch> launches;
  engine::Hints hints;
};

/// A step is one instruction of one warp, and takes 20 to 100 ns.
struct Budget {
  /// A launch that needs more is run in part.
  uint64_t wholeLaunch = 1'500'000;
  /// Past this, no further sizes or data are tried than the verdict needs.
  uint64_t usual = 8'000'000;
  /// Past this, the verdict is `Unknown`.
  uint64_t most = 400'000'000;
};

struct Options {
  Budget budget;
  /// Values that the host's unknowns must keep.
  Sizes given;
  /// Whether a file, named as in the line tables, is a header of the system or the CUDA toolkit.
  /// Places are reported outside those, and their branches need not be covered.
  std::function<bool(llvm::StringRef)> isSystemFile;
  /// Told now and then how many steps have run, if set. If it says false, the verdict is `Unknown`.
  std::function<bool(uint64_t steps)> proceeds;
};

/// What one thread did at one place.
struct Event {
  Location location;
  std::array<uint32_t, 3> block{}, thread{};
};

struct Witness {
  struct Side {
    /// "1.25". If nothing stored it, "unchanged".
    std::string value;
    std::optional<Event> store;
  };

  /// "rows = 67, width = 33", or else the two grids.
  std::string sizes;
  /// "out[17]", or "the output of printf".
  std::string element;
  Side before, after;
};

struct Hazard {
  enum class Kind { Race, OutOfBounds, Misaligned, DivergentBarrier, UnwrittenRead };

  Kind kind = Kind::Race;
  /// Whole but for the places and sizes: "thread 32 writes 'left[0]' while thread 1 may still read
  /// it".
  std::string message;
  std::string sizes;
  Event event;
  /// The earlier access of a race, or the other barrier.
  std::optional<Event> other;
};

/// What the verdict rests on.
struct Coverage {
  /// The sizes at which both kernels ran whole, and those at which chosen blocks ran.
  std::vector<std::string> wholeSizes, sampledSizes;
  /// The most that one launch was run on.
  unsigned dataSets = 0;
  /// Whether a branch, an extreme or an address depended on data. If not, the verdict holds for all
  /// data.
  bool dependsOnData = false;
  bool areLaunchesMadeUp = false;
  /// Of the new kernel: the lines that the old one lacks, and how many of those ran.
  unsigned changedLines = 0, changedLinesRun = 0;
  uint64_t steps = 0;
};

struct Note {
  std::string message;
  std::optional<Location> location;
};

/// Locations name files as the line tables do.
struct Comparison {
  Verdict verdict = Verdict::Unknown;
  /// Why it is `Unknown`.
  Note reason;
  /// For `Different`, and for a `Hazard` that changed a result.
  std::optional<Witness> witness;
  /// Those of the new kernel that the old one has not. The old one's are among the notes.
  std::vector<Hazard> hazards;
  std::vector<Note> notes;
  Coverage coverage;
  /// Set if the old kernel has a race in global memory at every size of some launch. Its results
  /// on a GPU then rest on timing, which any edit may change.
  std::optional<Note> oldRace;
};

/// The kernels may be in different modules and contexts. Parameters are paired by position, or by
/// name where the lists differ, and variables by name. The result depends only on the arguments.
Comparison compare(const Subject &before, const Subject &after, const Options &options = {});

/// One sentence: "checked at 7 sizes, from n = 1 to n = 4099, for all data; all 5 changed lines
/// ran".
std::string describe(const Coverage &coverage);

} // namespace warplint::equivalence
