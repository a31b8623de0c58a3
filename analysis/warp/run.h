#pragma once

#include "analysis/kernel/site.h"
#include "analysis/warp/inputs.h"
#include "analysis/warp/tally.h"

namespace warplint::engine {

struct Limits {
  uint64_t steps = 0;
  /// Off, every warp and iteration is run by itself. For checking the shortcuts.
  bool shortcuts = true;
  std::function<bool()> isCancelled;
  /// A few alignments of a request may stand for all, which is good enough for ratios.
  bool isCoarse = false;
};

/// What was seen of one site, over a whole launch, that bears on how sure its counts are.
struct SiteTrace {
  /// Of its predicate.
  Doubt predicate;
  /// A request went outside the space that the site was thought to be in.
  bool strayed = false;
  /// Several groups of one warp came to the site in turn. On the GPU a later group may catch up
  /// with a stalled one, and the two then make one request.
  bool isParted = false;
};

/// What the warps of a launch did.
struct Run {
  explicit Run(size_t siteCount) : tally(siteCount), sites(siteCount) {}

  Tally tally;
  std::vector<SiteTrace> sites;
  /// For each block, the doubt of its branch's condition.
  std::vector<Doubt> branches;
  std::vector<AssumedValue> assumed;
  /// For each `match.any` whose operand is known, the most different values that it saw.
  std::map<const llvm::Value *, unsigned> matchedValues;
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
