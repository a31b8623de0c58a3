#pragma once

#include "plugin/validate/candidate.h"
#include "plugin/validate/trial.h"

namespace warplint {

/// The code as it is, and how to get it with edits.
struct Incumbent {
  const Version &version;
  const Build &build;
  const Trials &trials;
  const Settings &settings;
  /// The translation unit.
  std::string file;
  /// The others that launch its kernels.
  std::vector<std::string> launchers;
};

/// Parses and prices each of one kernel's candidates, and then runs them against the old code, the
/// fastest first, until each finding has a safe fix. Each gets a fix or a refusal, unless it is
/// needless by then.
void holdContest(llvm::ArrayRef<Candidate *> candidates, const Incumbent &incumbent);

/// Whether every consent that covers `other` covers `fix` too.
bool isAsTrusted(const Fix &fix, const Fix &other);

} // namespace warplint
