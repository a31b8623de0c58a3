#include "cli/jobs/recorded.h"

#include "project/configuration/configuration.h"
#include "support/inputs.h"

#include <set>

namespace warplint {

SourceOptions adaptTo(const RecordedRun &run, SourceOptions options) {
  const Recording &recording = run.recording;
  if (options.architectures.empty() && !run.isArchConfigured)
    options.architectures = {recording.launches.front().arch};
  auto built = llvm::find_if(recording.launches, [](auto &launch) { return launch.compiler; });
  if (options.compiler.empty() && built != recording.launches.end())
    options.compiler = *built->compiler == Compiler::Nvcc ? "nvcc" : "clang";
  return options;
}

llvm::Expected<std::optional<RecordedRun>>
findRecordedRun(std::string named, const SourceOptions &options, llvm::ArrayRef<Job> jobs) {
  bool isLaunchGiven =
      !options.grid.empty() || !options.block.empty() || !options.arguments.empty();
  bool isArchConfigured = false;
  std::set<std::string> seen;
  for (const Job &job : jobs) {
    std::string path =
        options.configuration.empty() ? findConfiguration(job.source.file) : options.configuration;
    if (!seen.insert(path).second)
      continue;
    llvm::Expected<Configuration> configuration = loadConfiguration(path);
    if (!configuration)
      return configuration.takeError();
    if (&job == &jobs.front())
      isArchConfigured = !configuration->gpus.empty();
    if (named.empty() && !isLaunchGiven)
      named = configuration->recording;
  }
  if (named.empty())
    return std::nullopt;
  auto file = readInput(named);
  if (!file)
    return llvm::createFileError(named, file.getError());
  llvm::Expected<Recording> recording = readRecording((*file)->getBuffer());
  if (!recording)
    return llvm::createFileError(named, recording.takeError());
  return RecordedRun{named, std::move(*recording), isArchConfigured,
                     /*keepsNamedDevice=*/true};
}

} // namespace warplint
