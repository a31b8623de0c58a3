#pragma once

#include "analysis/report/outcome.h"
#include "cli/jobs/source_options.h"
#include "cli/lsp/frames.h"
#include "support/isolate.h"

#include <map>

namespace warplint::lsp {

/// What a run is for. The first two count from source.
enum class Depth { Findings, Fixes, MachineCode, MachineFixes };

inline bool runsCompilerAt(Depth depth) { return depth >= Depth::MachineCode; }
inline bool provesFixesAt(Depth depth) {
  return depth == Depth::Fixes || depth == Depth::MachineFixes;
}

/// A process that lints one document. It holds the preamble, and makes each run in a copy of
/// itself, so that a run can be killed, can crash, and leaves no memory behind.
class Worker {
public:
  struct Reply {
    /// Absent if the run was cancelled, failed, or had nothing to add.
    std::optional<Outcome> outcome;
    /// Why it failed.
    std::string failure;
    /// See `Linter::inputs`.
    std::vector<std::string> inputs;
    /// The worker itself is gone.
    bool died = false;
  };

  static llvm::Expected<std::unique_ptr<Worker>>
  start(const std::string &path, const SourceOptions &options, bool usePreamble);

  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker();

  /// Starts a run. Each gets one reply, before which no other may start.
  void lint(const std::map<std::string, std::string> &contents, Depth depth);
  /// Asks for the reply to come soon, with or without an outcome.
  void cancel();

  /// Becomes readable when `receive` would not block.
  int descriptor() const { return replies.descriptor(); }
  /// The reply, once it is whole.
  std::optional<Reply> receive();

private:
  Worker(std::unique_ptr<Child> process, int socket)
      : process(std::move(process)), replies(socket) {}

  std::unique_ptr<Child> process;
  FrameReader replies;
};

} // namespace warplint::lsp
