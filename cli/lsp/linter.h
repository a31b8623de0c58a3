#pragma once

#include "cli/jobs/recorded.h"
#include "cli/lsp/disk.h"
#include "plugin/parse/preamble.h"
#include "plugin/parse/watched_files.h"

#include <set>

namespace warplint::lsp {

/// Lints one document again and again, and keeps what can be kept between the runs: the project's
/// flags and settings, and a preamble. It lives in a `Worker`.
class Linter {
public:
  Linter(std::string path, SourceOptions options, bool usePreamble)
      : path(std::move(path)), options(std::move(options)), usePreamble(usePreamble) {}

  /// Gets ready for a run in which `contents` stand in for files. This can take seconds.
  llvm::Error update(const std::map<std::string, std::string> &contents);

  /// After a successful `update`.
  Outcome run(bool proveFixes);

  /// Whether the settings allow machine code.
  bool canRefine() const { return job && job->settings.analysis.code != CodeChoice::Source; }
  /// As `run`, but for the files on disk, and it runs the project's compiler.
  Outcome refine(bool proveFixes);

  /// The user's files that the last `update` and `run` read, or looked for in vain.
  std::set<std::string> inputs() const;

private:
  llvm::Error plan();
  bool isSaved() const;
  Outcome withRecording(bool proveFixes, llvm::function_ref<Outcome(const Settings &)> analyse);
  void updatePreamble(const Parse &plain);
  std::set<std::string> userFiles() const;

  std::string path;
  SourceOptions options;
  bool usePreamble;

  Stamps jobInputs;
  bool planned = false;
  std::optional<Job> job;
  std::optional<RecordedRun> recorded;

  std::unique_ptr<Preamble> preamble;
  Stamps preambleInputs;
  /// The directives at the top of the file when the preamble was built, and at the last update.
  std::optional<std::string> builtFor;
  std::string lastDirectives;
  /// The files that were ever unsaved. They are likely to change again.
  std::set<std::string> edited;

  Parse parse;
  /// Since the preamble was last built or reused.
  Observations observations;
};

} // namespace warplint::lsp
