#pragma once

#include "cli/lsp/disk.h"
#include "cli/lsp/results.h"
#include "cli/lsp/worker.h"

#include <chrono>
#include <poll.h>

namespace warplint::lsp {

/// The open documents, and when to lint which. It never blocks: its owner polls for it. Documents
/// are named by their real paths.
class Workspace {
public:
  struct Document {
    /// As the editor names it, and the path that this stands for.
    std::string uri;
    std::string file;
    std::shared_ptr<const Text> text;
    int64_t version = 0;
  };

  explicit Workspace(SourceOptions options) : options(std::move(options)) {}

  /// From now on, saved files are compiled in the background and counted from machine code.
  void allowCompiler() { runsCompiler = true; }

  /// Opens or changes a document.
  void set(const std::string &path, Document document);
  void close(const std::string &path);
  const Document *find(const std::string &path) const;
  const std::map<std::string, Document> &all() const { return documents; }

  /// The results for the present text of the open document `path`, or null until there are some.
  /// Fixes are proven only once they are asked for.
  const Results *resultsFor(const std::string &path, bool withFixes = false);

  /// Visits the latest results of each translation unit, and says whether they are up to date.
  void forEachResults(llvm::function_ref<void(const Results &, bool isCurrent)> visit) const;

  /// Starts what is due. Adds what to wait for, and returns for how many milliseconds at most.
  int prepareToWait(std::vector<pollfd> &waiting);
  /// Returns the documents whose runs have ended.
  std::vector<std::string> receive(llvm::ArrayRef<pollfd> ready);

private:
  using Clock = std::chrono::steady_clock;

  /// A document that is linted in its own right: any but a header of another open one.
  struct Unit {
    /// When to lint it, if its results are out of date.
    std::optional<Clock::time_point> due = Clock::now();
    std::unique_ptr<Worker> worker;
    /// The run in progress, if any, and what it was given.
    bool running = false;
    Depth depth = Depth::Findings;
    Texts texts;
    Clock::time_point started;
    Clock::duration lastRunTime{};
    /// Workers that died since the last reply.
    unsigned deaths = 0;

    Results results;
    Stamps inputs;
    bool wantsFixes = false;
    bool hasFixes = false;
    /// Whether machine code was tried for the present text, and whether the results are from that.
    bool isRefined = false, hasMachineCode = false;
    /// Whether the run in progress was told to make way for one that proves fixes.
    bool isPreempted = false;

    bool isCurrent() const { return !due && (!running || depth != Depth::Findings); }
    bool isRefining() const { return running && runsCompilerAt(depth); }
  };

  Unit *unitOf(const std::string &path);
  void invalidate(Unit &unit);
  void invalidateReaders(const std::string &path);
  void assignUnits();
  void start(const std::string &path, Unit &unit, Depth depth);
  bool isSaved(const std::string &path, const Unit &unit) const;
  bool accept(const std::string &path, Unit &unit, Worker::Reply reply);

  SourceOptions options;
  bool runsCompiler = false;
  std::map<std::string, Document> documents;
  std::map<std::string, Unit> units;
  Clock::time_point nextLookAtDisk;
};

} // namespace warplint::lsp
