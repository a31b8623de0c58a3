#pragma once

#include "cli/jobs/run.h"

#include <llvm/Support/Error.h>

namespace warplint {

/// What fixing would make of a project. Nothing has been written.
struct Cure {
  struct File {
    std::string before, after;
  };

  /// By real path.
  std::map<std::string, File> files;
  /// For each fix that was made, its finding's place and its title.
  std::vector<Note> fixes;
  /// What is left to report of the fixed code.
  Outcome outcome;
};

/// Analyses, applies the fixes that `consent` covers in memory, and repeats that until none is
/// left. So every fix has been checked on top of those before it in its kernel.
llvm::Expected<Cure> cure(std::vector<Job> jobs, const SourceOptions &sources,
                          const RunOptions &running, Consent consent);

/// Writes all the files, or none if one of them cannot be written or has changed meanwhile.
llvm::Error write(const Cure &cure);

/// For `git apply` in the working directory.
std::string patchOf(const Cure &cure);

} // namespace warplint
