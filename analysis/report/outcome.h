#pragma once

#include "analysis/report/report.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>
#include <vector>

namespace warplint {

/// Something that went wrong on the way to a report: a compiler error, a bad setting, a crash.
struct Problem {
  /// The line is 0 for a whole file, and the file is empty for the whole run.
  Location location;
  std::string message;
  /// Whether the report may lack something because of it. Errors in host functions are not fatal.
  bool fatal = true;

  auto operator<=>(const Problem &) const = default;
};

/// One of `count` parts of a project, numbered from 1.
struct Shard {
  unsigned index = 1;
  unsigned count = 1;
  /// A hash of the list of files that was split. Empty if the shard does not tell.
  std::string project;
  /// The patterns of `--kernel`, each of which some shard must match.
  std::vector<std::string> kernels;

  bool operator==(const Shard &) const = default;
};

/// The result for one translation unit, or for many merged.
struct Outcome {
  Report report;
  std::vector<Problem> problems;
  /// What the user should know of how the counts came about. Each is said once for a whole run.
  std::vector<std::string> notices;
  /// The kernels that the settings pass over, or that are a library's own. `skipped` says which.
  std::vector<KernelInfo> leftOut;
  /// The translation units.
  std::vector<std::string> files;
  std::optional<Shard> shard;

  bool failed() const;
};

/// The outcome for a file that could not be linted at all.
Outcome failure(const std::string &file, const AnalysisOptions &options,
                const std::string &message);

/// The problem of a kernel that was skipped.
Problem notAnalysed(const KernelInfo &kernel);

void forEachLocation(Outcome &outcome, llvm::function_ref<void(Location &)> visit);

/// Makes the paths below the working directory relative to it.
void shortenPaths(Outcome &outcome);

/// "warplint-uncoalesced".
std::string fullName(Check check);

/// "file:line:column", or as much of it as is known.
std::string placeOf(const Location &location);

/// What the user accepts beside safe fixes.
struct Consent {
  bool reorders = false;
  bool unsafe = false;
};

/// The fastest fix that `consent` covers, or null. An unsafe fix is chosen only if no other is
/// covered.
const Fix *chooseFix(const Finding &finding, Consent consent = {});

/// "fix: TITLE" or "unsafe fix (WHY): TITLE", and how to apply one that reorders.
std::string describe(const Fix &fix);

} // namespace warplint
