#include "cli/jobs/plan.h"

#include "cli/jobs/device_compile.h"
#include "cli/jobs/host_side.h"
#include "driver/images.h"
#include "driver/triton.h"
#include "project/configuration/configuration.h"
#include "project/configuration/values.h"
#include "project/database/database.h"
#include "project/database/file_kind.h"
#include "project/flags/nvcc_words.h"
#include "support/inputs.h"
#include "support/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

llvm::Expected<LaunchSetting> parseLaunch(const SourceOptions &options) {
  LaunchSetting launch;
  if (!options.grid.empty())
    if (llvm::Error error = parseExtents(options.grid, Shape::Grid).moveInto(launch.grid))
      return error;
  if (!options.block.empty())
    if (llvm::Error error = parseExtents(options.block, Shape::Block).moveInto(launch.block))
      return error;
  for (llvm::StringRef argument : options.arguments) {
    auto [name, value] = argument.split('=');
    if (name.empty() || value.empty())
      return llvm::createStringError("bad --arg '" + argument + "': expected NAME=VALUE");
    launch.arguments.emplace_back(name.trim(), value);
  }
  return launch;
}

llvm::Expected<double> parseMinGain(llvm::StringRef text) {
  if (double gain = 0; !text.getAsDouble(gain) && gain >= 1 && gain <= 1000)
    return gain;
  return llvm::createStringError("bad --min-gain '" + text +
                                 "': expected a number between 1 and 1000");
}

/// Each value comes from the command line, else the configuration, else the compile command.
class Planner {
public:
  explicit Planner(const SourceOptions &options) : options(options) {}

  llvm::Error readOptions() {
    if (!options.architectures.empty())
      if (llvm::Error error = parseGpus(llvm::join(options.architectures, ",")).moveInto(gpus))
        return error;
    if (!options.code.empty())
      if (llvm::Error error = parseCode(options.code).moveInto(code))
        return error;
    if (!options.device.empty())
      if (llvm::Error error = findDevice(options.device).moveInto(device))
        return error;
    if (!options.minGain.empty())
      if (llvm::Error error = parseMinGain(options.minGain).moveInto(minGain))
        return error;
    if (!options.compiler.empty())
      if (llvm::Error error = parseCompiler(options.compiler).moveInto(compiler))
        return error;
    return parseLaunch(options).moveInto(launch);
  }

  llvm::Error add(const CompileCommand &command, const std::vector<std::string> &headers,
                  FileKind kind) {
    noteInput(command.file);
    llvm::Expected<const Configuration &> configuration = configurationFor(command.file);
    if (!configuration)
      return configuration.takeError();
    if (isExcluded(command.file, configuration->settings.excluded))
      return llvm::Error::success();
    Job job{.settings = configuration->settings};
    job.settings.kernels = options.kernels;
    job.settings.headers = headers;
    job.settings.launches.push_back(launch);
    if (!options.argv.empty())
      job.settings.argv = shellWords(llvm::join(options.argv, " "));
    if (llvm::Error error = applyChecks(options.checks, job.settings.analysis))
      return error;

    job.isBinary = kind != FileKind::Source;
    job.source = {.file = command.file,
                  .toolkit = options.toolkit.empty() ? "" : absolutePath(options.toolkit)};
    job.settings.compileSeconds = options.compileSeconds;
    llvm::Expected<DeviceCompile> compile =
        job.isBinary ? readBinary(job, kind, *configuration) : readCompile(command, options);
    if (!compile)
      return compile.takeError();
    const CompileFlags &flags = compile->flags;
    if (llvm::Error error = chooseGpus(*configuration, flags))
      return error;
    job.settings.analysis.gpus = gpus;
    for (Gpu &gpu : job.settings.analysis.gpus)
      if (gpu.loadCache == LoadCache::Default)
        gpu.loadCache = flags.loadCache;
    job.settings.analysis.device = device.value_or(job.settings.analysis.device);
    if (minGain)
      job.settings.analysis.minGain = minGain;
    job.settings.analysis.code = code.value_or(configuration->code.value_or(CodeChoice::Auto));
    job.settings.analysis.compiler =
        compiler.value_or(configuration->compiler.value_or(flags.compiler));
    job.settings.analysis.debugBuild = flags.debugBuild;
    if (!job.isBinary)
      job.source = sourceFor(command, *compile, gpus.front());
    job.error = compile->error;
    job.note = compile->note;
    if (flags.targetKeyword == "native" && flags.targets.empty() && !isArchGiven)
      job.note = "the flags build for this machine's GPU, but none was found; " +
                 gpus.front().name + " is assumed, and --arch names another";
    jobs.push_back(std::move(job));
    return llvm::Error::success();
  }

  std::vector<Job> jobs;

private:
  /// What stands in for the compile of a file that is no source.
  DeviceCompile readBinary(const Job &job, FileKind kind,
                           const Configuration &configuration) const {
    DeviceCompile compile;
    if (kind == FileKind::Other)
      compile.error = otherKindMessage;
    else if (code == CodeChoice::Source)
      compile.error = "'--code source' needs the source";
    if (!compile.error.empty() || !gpus.empty() || !configuration.gpus.empty())
      return compile;
    std::vector<std::string> architectures;
    compile.error = llvm::toString(architecturesIn(job).moveInto(architectures));
    for (const std::string &arch : architectures)
      compile.flags.targets.push_back({arch, arch});
    return compile;
  }

  llvm::Expected<const Configuration &> configurationFor(const std::string &file) {
    std::string path =
        options.configuration.empty() ? findConfiguration(file) : options.configuration;
    auto [entry, isNew] = configurations.try_emplace(path);
    if (isNew)
      if (llvm::Error error = loadConfiguration(path).moveInto(entry->second))
        return error;
    return entry->second;
  }

  /// A report is for one list of GPUs, so the first file decides for all.
  llvm::Error chooseGpus(const Configuration &configuration, const CompileFlags &flags) {
    if (!jobs.empty())
      return llvm::Error::success();
    if (gpus.empty())
      gpus = configuration.gpus;
    isArchGiven = !gpus.empty();
    if (gpus.empty()) {
      std::vector<std::string> built = chosenArchitectures(flags.targets);
      std::string name = chooseArchitecture(built);
      if (name.empty())
        name = built.empty() ? Gpu().name : built.front();
      if (llvm::Error error = parseGpus(name).moveInto(gpus))
        return error;
    }
    return llvm::Error::success();
  }

  const SourceOptions &options;
  std::vector<Gpu> gpus;
  bool isArchGiven = false;
  std::optional<Compiler> compiler;
  std::optional<CodeChoice> code;
  std::optional<const Device *> device;
  std::optional<double> minGain;
  LaunchSetting launch;
  std::map<std::string, Configuration> configurations;
};

/// `all` gets the commands of the database, the host's too.
llvm::Expected<Selection> select(const SourceOptions &options, OtherFiles::Database &all) {
  if (options.buildDirectory.empty())
    return selectFiles(options.files);
  llvm::Expected<std::vector<CompileCommand>> database = loadDatabase(options.buildDirectory, &all);
  if (!database)
    return database.takeError();
  return selectFrom(*database, options.files);
}

void keepWritersInto(const std::string &folder, std::vector<Job> &jobs) {
  auto writesThere = [&](const Job &job) {
    std::string parent = realPath(llvm::sys::path::parent_path(job.source.output));
    return parent == folder || pathBelow(parent, folder) != parent;
  };
  llvm::StringSet<> files;
  for (const Job &job : jobs)
    if (writesThere(job))
      files.insert(job.source.file);
  std::erase_if(jobs,
                [&](const Job &it) { return files.contains(it.source.file) && !writesThere(it); });
}

} // namespace

llvm::Expected<std::vector<Job>> planJobs(const SourceOptions &options) {
  Planner planner(options);
  if (llvm::Error error = planner.readOptions())
    return error;
  auto database = std::make_shared<OtherFiles::Database>();
  llvm::Expected<Selection> selection = select(options, *database);
  if (!selection)
    return selection.takeError();
  llvm::sort(selection->commands);
  for (const CompileCommand &command : selection->commands)
    if (llvm::Error error = planner.add(command, {}, kindOfFile(command.file)))
      return error;
  for (const CompileCommand &command : selection->includers)
    if (llvm::Error error = planner.add(command, selection->headers, FileKind::Source))
      return error;

  std::vector<Job> &jobs = planner.jobs;
  if (!options.objectDirectory.empty())
    keepWritersInto(realPath(absolutePath(options.objectDirectory)), jobs);
  // Two targets often compile one file in ways that do not differ for us.
  auto key = [](const Job &job) {
    return std::tie(job.source.file, job.source.flags, job.source.arch, job.source.directory,
                    job.source.realArch, job.source.program, job.source.deviceArguments,
                    job.settings.analysis.debugBuild, job.settings.analysis.compiler, job.error,
                    job.source.untrusted);
  };
  llvm::sort(jobs, [&](const Job &a, const Job &b) { return key(a) < key(b); });
  jobs.erase(llvm::unique(jobs, [&](const Job &a, const Job &b) { return key(a) == key(b); }),
             jobs.end());
  relateTritonJobs(jobs);
  auto keptOptions = std::make_shared<SourceOptions>(options);
  for (Job &job : jobs)
    addHostSide(job, database, keptOptions);
  return std::move(jobs);
}

llvm::Expected<std::vector<Job>> planCubinJob(const SourceOptions &options,
                                              const std::string &file) {
  Planner planner(options);
  if (llvm::Error error = planner.readOptions())
    return error;
  if (llvm::Error error = planner.add({absolutePath(file)}, {}, FileKind::Cubin))
    return error;
  return std::move(planner.jobs);
}

} // namespace warplint
