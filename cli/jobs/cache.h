#pragma once

#include "analysis/report/outcome.h"
#include "cli/jobs/plan.h"

#include <llvm/ADT/StringMap.h>

namespace warplint {

/// Outcomes of earlier runs. An entry is found by a hash of the job and of this program, and holds
/// what the parse learnt of each path it tried, be it the contents or that there is no such file.
/// It is used only if its checksum and all of those still hold.
class Cache {
public:
  /// An empty `directory` turns it off. So does one that cannot be written.
  explicit Cache(std::string directory);

  std::optional<Outcome> find(const Job &job);

  /// Lints the job in this process, which should end soon after, and stores the outcome, which it
  /// returns packed.
  std::string lintAndStore(const Job &job) const;

  /// Now and then, removes the entries that have not been used for a month.
  void prune() const;

private:
  /// Empty for a job that is not cached.
  std::string entryPath(const Job &job) const;

  std::string directory;
  std::string programHash;
  /// Whether each line of an entry still holds, found once for all jobs.
  llvm::StringMap<bool> checked;
};

/// `$XDG_CACHE_HOME/warplint`, or empty if the user has no such folder.
std::string defaultCacheDirectory();

} // namespace warplint
