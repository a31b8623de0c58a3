#include "cli/jobs/run.h"

#include "analysis/report/merge.h"
#include "analysis/report/packed.h"
#include "cli/jobs/cache.h"
#include "cli/jobs/progress.h"
#include "project/database/file_kind.h"
#include "support/children.h"

#include <llvm/ADT/StringSet.h>

namespace warplint {

void RunOptions::addTo(Command &command) {
  command.options.insert(
      command.options.end(),
      {{"-j,--jobs", "N", "Files to analyse at a time; default: all cores", &jobs},
       {"--no-cache", "", "Neither read nor write the cache", &noCache},
       {"--cache-dir", "DIR", "Keep the cache there; default: ~/.cache/warplint",
        &cacheDirectory}});
}

std::string RunOptions::cacheFolder() const {
  if (noCache)
    return "";
  return cacheDirectory.empty() ? defaultCacheDirectory() : cacheDirectory;
}

Outcome runJobs(llvm::ArrayRef<Job> jobs, const RunOptions &options) {
  Cache cache(options.cacheFolder());
  std::vector<Outcome> outcomes;
  std::vector<const Job *> waiting;
  llvm::StringSet<> notes;
  for (const Job &job : jobs) {
    if (!job.note.empty() && notes.insert(job.note).second)
      llvm::errs() << "warplint: note: " << job.note << "\n";
    if (!job.error.empty())
      outcomes.push_back(failure(job.source.file, job.settings.analysis, job.error));
    else if (std::optional<Outcome> cached = cache.find(job))
      explainOtherKind(job.source.file, outcomes.emplace_back(std::move(*cached)));
    else
      waiting.push_back(&job);
  }

  Progress progress;
  progress.showFiles(outcomes.size(), jobs.size());
  runInChildren(
      waiting.size(), options.jobs, [&](size_t at) { return cache.lintAndStore(*waiting[at]); },
      [&](size_t at, llvm::Expected<std::string> packed) {
        const Job &job = *waiting[at];
        llvm::Expected<Outcome> outcome = unpack(std::move(packed));
        outcomes.push_back(
            outcome ? std::move(*outcome)
                    : failure(job.source.file, job.settings.analysis,
                              "the file was not analysed: " + llvm::toString(outcome.takeError())));
        explainOtherKind(job.source.file, outcomes.back());
        progress.showFiles(outcomes.size(), jobs.size());
      });
  cache.prune();

  if (outcomes.empty())
    return {.report = {.gpus = {Gpu()}}};
  llvm::for_each(outcomes, shortenPaths);
  return merge(outcomes);
}

} // namespace warplint
