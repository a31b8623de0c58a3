#include "driver/recorded_run.h"

#include "analysis/hardware/recorded_device.h"
#include "project/comments/suppression.h"
#include "project/flags/targets.h"
#include "runtime/compare/files.h"
#include "runtime/compare/measured.h"

#include <set>

namespace warplint {

void RecordedRun::giveLaunches(Settings &settings) const {
  const RecordedLaunch &first = recording.launches.front();
  AnalysisOptions &analysis = settings.analysis;
  if (settings.recorded.empty())
    settings.recorded = launchesOf(recording);
  settings.whyOutdated = [this, files = filesByKernel(recording)](
                             const std::string &signature, llvm::ArrayRef<std::string> paths) {
    if (auto own = files.find(signature); own != files.end())
      for (size_t number : own->second)
        if (std::string change = changeAmong(recording.files[number], paths); !change.empty())
          return change;
    return std::string();
  };
  analysis.debugBuild |= llvm::any_of(recording.launches, [](auto &it) { return it.isDebugBuild; });
  const Gpu &gpu = analysis.gpus.front();
  if (!(keepsNamedDevice && analysis.device) && gpu.capability == capabilityOf(first.arch))
    if (const Device *ran = recordedDevice(first.device, gpu, first.figures))
      analysis.device = ran;
}

void RecordedRun::measure(llvm::ArrayRef<Job> jobs, Outcome &outcome) const {
  Report &report = outcome.report;
  if (jobs.empty() || report.launches.empty())
    return;
  const std::string &arch = recording.launches.front().arch;
  if (report.gpus.size() != 1 || report.gpus.front().capability != capabilityOf(arch)) {
    outcome.notices.push_back("only launches are taken from " + path + ", as its counts are for " +
                              arch + " alone");
    return;
  }
  const AnalysisOptions &options = jobs.front().settings.analysis;
  if (const Device *usual = usualDevice(report.gpus.front()); usual && !options.device)
    outcome.notices.push_back(path + " lacks the figures of its GPU, so times are those of " +
                              usual->phrase + "; record again, or pass --gpu");
  Verification verification = verify(recording, report, options);
  if (!outcome.shard &&
      llvm::none_of(verification.kernels, [](auto &it) { return it.measuredLaunches != 0; }))
    outcome.notices.push_back(path + " has measured none of these kernels");
  for (const std::string &notice : recording.notices)
    outcome.notices.push_back(path + ": " + notice);

  std::set<std::string> excluded;
  for (const Job &job : jobs)
    excluded.insert(job.settings.excluded.begin(), job.settings.excluded.end());
  std::vector<Finding> findings = takeMeasurements(verification, options, outcome);
  dropSuppressed(findings, report, std::vector(excluded.begin(), excluded.end()));
  addMeasuredFindings(std::move(findings), options, report);
}

} // namespace warplint
