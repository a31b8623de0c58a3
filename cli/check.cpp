#include "cli/baseline/sites.h"
#include "cli/fix/fix_options.h"
#include "cli/fix/other_files.h"
#include "cli/formats/source_cache.h"
#include "cli/formats/wording.h"
#include "cli/jobs/instantiate.h"
#include "cli/jobs/recorded.h"
#include "cli/report_options.h"
#include "plugin/parse/watched_files.h"
#include "support/paths.h"

namespace warplint {
namespace {

llvm::Expected<Shard> parseShard(llvm::StringRef text) {
  Shard shard;
  auto [index, count] = text.split('/');
  if (index.getAsInteger(10, shard.index) || count.getAsInteger(10, shard.count) ||
      shard.index == 0 || shard.index > shard.count)
    return llvm::createStringError("bad --shard '" + text + "': expected I/N, with I from 1 to N");
  return shard;
}

/// The same in any checkout.
std::string hashOfFiles(llvm::ArrayRef<Job> jobs) {
  std::string names;
  for (const Job &job : jobs)
    names += baselinePath(job.source.file, absolutePath(".")) + "\n";
  return hashOf(names);
}

class CheckCommand : public Command {
public:
  CheckCommand() {
    name = "check";
    summary = "Predict the cost of every memory access, and warn of waste";
    sources.addTo(*this);
    sources.addLaunchOptions(*this);
    reporting.addTo(*this);
    fixing.addTo(*this);
    running.addTo(*this);
    options.insert(
        options.end(),
        {{"--recording", "FILE", "Take launches, and the counts that depend on data, from it",
          &recording},
         {"--shard", "I/N", "Analyse part I of N, and write JSON for `warplint merge`", &shardText},
         {"--dump-ir", "", "", &dumpIr}});
  }

  llvm::Expected<int> run() override {
    if (llvm::Error error = checkOptions())
      return error;
    llvm::Expected<std::vector<Job>> jobs = planJobs(sources);
    if (!jobs)
      return jobs.takeError();
    llvm::Expected<std::optional<RecordedRun>> recorded =
        findRecordedRun(recording, sources, *jobs);
    if (!recorded)
      return recorded.takeError();
    if (*recorded)
      if (llvm::Error error = planJobs(adaptTo(**recorded, sources)).moveInto(*jobs))
        return error;
    if (jobs->empty())
      llvm::errs() << "warplint: note: the configuration excludes every file\n";
    for (Job &job : *jobs) {
      if (*recorded)
        (*recorded)->giveLaunches(job.settings);
      job.settings.dumpIr = dumpIr;
      // Which format a shard ends up in is not known yet.
      job.settings.proveFixes = fixing.applies() || reporting.wantsFixes() || shard;
      fixing.adjust(job.settings);
    }
    if (fixing.printsPatch)
      return fixing.printPatch(*jobs, sources, running);
    llvm::Expected<Outcome> outcome =
        fixing.applies() ? fixing.fix(*jobs, sources, running) : runShard(*jobs);
    if (!outcome)
      return outcome.takeError();
    for (const std::string &pattern : sources.kernels)
      instantiateIfMissing(pattern, *jobs, running, *outcome);
    checkOtherFiles(*outcome, sources, *jobs);
    if (shard)
      outcome->shard = {shard->index, shard->count, hashOfFiles(*jobs), sources.kernels};
    else
      reportUnmatchedKernels(sources.kernels, *outcome);
    if (*recorded)
      (*recorded)->measure(*jobs, *outcome);
    bool hasHeaders =
        llvm::any_of(*jobs, [](const Job &it) { return !it.settings.headers.empty(); });
    if (hasHeaders && !shard && outcome->report.kernels.empty())
      outcome->notices.emplace_back("no kernel of the database's sources uses the headers named");
    return reporting.deliver(std::move(*outcome), hasHeaders || !sources.kernels.empty());
  }

private:
  llvm::Error checkOptions() {
    if (llvm::Error error = fixing.prepare())
      return error;
    reporting.hasAppliedFixes = fixing.applies();
    if (!shardText.empty()) {
      if (fixing.applies() || !reporting.baselineFile.empty() ||
          !llvm::is_contained({"text", "json"}, reporting.format))
        return llvm::createStringError("a shard writes JSON and takes no --fix; give --format and "
                                       "--baseline to `warplint merge`");
      reporting.format = "json";
      if (llvm::Error error = parseShard(shardText).moveInto(shard))
        return error;
    }
    return reporting.prepare();
  }

  Outcome runShard(llvm::ArrayRef<Job> jobs) const {
    if (!shard)
      return runJobs(jobs, running);
    std::vector<Job> own;
    for (size_t index = shard->index - 1; index < jobs.size(); index += shard->count)
      own.push_back(jobs[index]);
    Outcome outcome = runJobs(own, running);
    if (own.empty() && !jobs.empty())
      outcome.report = {jobs[0].settings.analysis.gpus, jobs[0].settings.analysis.compiler};
    return outcome;
  }

  SourceOptions sources;
  ReportOptions reporting;
  FixOptions fixing;
  RunOptions running;
  std::string recording;
  bool dumpIr = false;
  std::string shardText;
  std::optional<Shard> shard;
};

} // namespace

std::unique_ptr<Command> makeCheckCommand() { return std::make_unique<CheckCommand>(); }

} // namespace warplint
