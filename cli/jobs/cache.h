#pragma once

#include "analysis/report/outcome.h"
#include "cli/jobs/plan.h"
#include "support/store.h"

namespace warplint {

/// Outcomes of earlier runs. An entry is found by a hash of the job, its compiler and this program.
/// It rests on what the parse and the compile learnt of each path that they tried, be it the
/// contents or that there is no such file.
class Cache {
public:
  /// An empty `directory` turns it off. So does one that cannot be written.
  explicit Cache(const std::string &directory);

  std::optional<Outcome> find(const Job &job);

  /// Lints the job in this process, which should end soon after, and stores the outcome, which it
  /// returns packed.
  std::string lintAndStore(const Job &job) const;

  void prune() const { store.prune(); }

private:
  std::string lintBinaryAndStore(const Job &job) const;
  /// Empty for a job that is not cached.
  std::string keyOf(const Job &job) const;

  std::string directory;
  Store store;
  std::string programHash;
};

/// `$XDG_CACHE_HOME/warplint`, or empty if the user has no such folder.
std::string defaultCacheDirectory();

} // namespace warplint
