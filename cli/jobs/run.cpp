#include "cli/jobs/run.h"

#include "cli/binary/lint.h"
#include "cli/jobs/cache.h"
#include "project/file_kind.h"
#include "support/isolate.h"

#include "analysis/report/merge.h"
#include "analysis/report/packed.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Threading.h>

#include <poll.h>

namespace warplint {
namespace {

/// A bar on the terminal, for runs over several files.
class Progress {
public:
  explicit Progress(size_t total)
      : total(total), isShown(total > 1 && llvm::sys::Process::StandardErrIsDisplayed() &&
                              llvm::sys::Process::GetEnv("TERM") != "dumb") {}
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress() {
    if (isShown)
      llvm::errs() << eraseLine;
  }

  void show(size_t done) const {
    constexpr size_t width = 30;
    size_t filled = isShown ? width * done / total : 0;
    if (isShown)
      llvm::errs() << eraseLine << "[" << std::string(filled, '#')
                   << std::string(width - filled, '.') << "] " << done << " of " << total
                   << " files";
  }

private:
  static constexpr const char *eraseLine = "\r\x1b[K";
  size_t total;
  bool isShown;
};

struct Running {
  const Job *job;
  std::unique_ptr<Child> child;
};

Outcome lost(const Job &job, llvm::Error why) {
  return failure(job.source.file, job.settings.analysis,
                 "the file was not analysed: " + llvm::toString(std::move(why)));
}

/// Waits until at least one child has more to say, and collects those that have finished.
void collect(std::vector<Running> &running, std::vector<Outcome> &outcomes) {
  std::vector<pollfd> pipes;
  pipes.reserve(running.size());
  for (const Running &each : running)
    pipes.push_back({each.child->descriptor(), POLLIN, 0});
  poll(pipes.data(), pipes.size(), -1);
  for (auto [each, pipe] : llvm::zip(running, pipes)) {
    if (pipe.revents == 0 || each.child->receive())
      continue;
    llvm::Expected<Outcome> outcome = unpack(each.child->finish());
    outcomes.push_back(outcome ? std::move(*outcome) : lost(*each.job, outcome.takeError()));
    explainOtherKind(each.job->source.file, outcomes.back());
    each.child.reset();
  }
  std::erase_if(running, [](const Running &each) { return !each.child; });
}

} // namespace

void RunOptions::addTo(Command &command) {
  command.options.insert(
      command.options.end(),
      {{"-j,--jobs", "N", "Files to analyse at a time; default: all cores", &jobs},
       {"--no-cache", "", "Neither read nor write the cache", &noCache},
       {"--cache-dir", "DIR", "Keep the cache there; default: ~/.cache/warplint",
        &cacheDirectory}});
}

Outcome runJobs(llvm::ArrayRef<Job> jobs, const RunOptions &options) {
  std::string directory =
      options.cacheDirectory.empty() ? defaultCacheDirectory() : options.cacheDirectory;
  Cache cache(options.noCache ? "" : directory);
  std::vector<Outcome> outcomes;
  std::vector<const Job *> waiting;
  llvm::StringSet<> notes;
  for (const Job &job : llvm::reverse(jobs)) {
    if (!job.note.empty() && notes.insert(job.note).second)
      llvm::errs() << "warplint: note: " << job.note << "\n";
    if (!job.error.empty())
      outcomes.push_back(failure(job.source.file, job.settings.analysis, job.error));
    else if (std::optional<Outcome> cached = job.isBinary ? std::nullopt : cache.find(job))
      explainOtherKind(job.source.file, outcomes.emplace_back(std::move(*cached)));
    else
      waiting.push_back(&job);
  }

  size_t limit =
      options.jobs != 0 ? options.jobs : llvm::hardware_concurrency().compute_thread_count();
  Progress progress(jobs.size());
  std::vector<Running> running;
  while (!waiting.empty() || !running.empty()) {
    progress.show(outcomes.size());
    if (waiting.empty() || running.size() == limit) {
      collect(running, outcomes);
      continue;
    }
    const Job &job = *waiting.back();
    waiting.pop_back();
    if (auto child = Child::start(
            [&] { return job.isBinary ? pack(lintBinary(job)) : cache.lintAndStore(job); }))
      running.push_back({&job, std::move(*child)});
    else
      outcomes.push_back(lost(job, child.takeError()));
  }
  cache.prune();

  if (outcomes.empty())
    return {.report = {.gpus = {Gpu()}}};
  llvm::for_each(outcomes, shortenPaths);
  return merge(outcomes);
}

} // namespace warplint
