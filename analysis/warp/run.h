#pragma once

#include "analysis/source/site.h"
#include "analysis/warp/inputs.h"
#include "analysis/warp/tally.h"
#include "analysis/warp/watch.h"

namespace warplint::engine {

struct Limits {
  uint64_t steps = 0;
  /// Off, every warp and iteration is run by itself. For checking the shortcuts.
  bool shortcuts = true;
  std::function<bool()> isCancelled;
  /// A few alignments of a request may stand for all. That does for ratios.
  bool isCoarse = false;
};

/// What happened in one block of the code, over a whole launch.
struct BlockTrace {
  /// Of its branch's condition.
  Doubt branch;

  /// For a loop's header: some lanes left while others went on.
  bool ragged = false;
  /// Lanes left it by its first edge, and by its second.
  std::array<bool, 2> took{};
  /// The lanes that were run through it, each counted once whatever it stands for.
  uint64_t lanes = 0;
};

/// What the warps of a launch did.
struct Run {
  explicit Run(size_t siteCount) : tally(siteCount), sites(siteCount) {}

  Tally tally;
  std::vector<SiteTrace> sites;
  std::vector<BlockTrace> blocks;
  std::vector<AssumedValue> assumed;
  /// The budget ran out, so some requests stand for others that were not seen.
  bool sampled = false;
  /// The budget ran out altogether, so some requests are missing.
  bool cutShort = false;
  /// The header of a loop whose end was not reached.
  std::optional<unsigned> endlessLoop;
  uint64_t steps = 0;
};

/// Runs all warps of the scenario's launch, many at a time.
Run runLaunch(const Code &code, llvm::ArrayRef<Site> sites, const Scenario &scenario,
              const Limits &limits);

} // namespace warplint::engine
