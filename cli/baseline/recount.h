#pragma once

#include "cli/baseline/sites.h"

namespace warplint {

/// For a baseline that was counted in another way than this run, tells which differences the user's
/// edits must have caused. Any other difference may come from the counting alone, and must not fail
/// the run.
class Recount {
public:
  /// `folder` is that of the baseline.
  Recount(const Baseline &baseline, std::string folder)
      : baseline(baseline), folder(std::move(folder)) {}

  /// How the kernel of `key` was counted for the baseline.
  const std::string &countingOf(const BaselineKey &key) const;

  /// Whether `site` was surely added since the baseline, and is not an old access that is now
  /// described differently.
  bool isSurelyNews(const BaselineKey &key, const BaselineAccess &site) const;

private:
  std::vector<const BaselineEntry *> entriesOfKernel(const BaselineKey &key) const;

  const Baseline &baseline;
  std::string folder;
};

} // namespace warplint
