#include "cli/jobs/cache.h"

#include "plugin/parse/watched_files.h"

#include "analysis/report/packed.h"
#include "driver/binary.h"
#include "driver/triton.h"
#include "plugin/lint.h"
#include "project/compile/machine_code.h"
#include "project/database/other_files.h"
#include "project/tools/clang_installation.h"
#include "project/tools/compilers.h"
#include "support/paths.h"

#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <llvm/ADT/SetOperations.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace warplint {
namespace {

/// Spells out values so that different ones never read the same.
struct Key {
  void add(llvm::StringRef word) { text += llvm::formatv("{0}:{1}", word.size(), word); }
  void add(const std::string &word) { add(llvm::StringRef(word)); }

  template <class T> void add(const T &value) {
    if constexpr (std::is_enum_v<T>) {
      add(static_cast<int>(value));
    } else if constexpr (std::is_arithmetic_v<T>) {
      add(llvm::StringRef(reinterpret_cast<const char *>(&value), sizeof value));
    } else if constexpr (requires { value.has_value(); }) {
      add(value.has_value());
      if (value)
        add(*value);
    } else if constexpr (requires { value.first; }) {
      all(value.first, value.second);
    } else {
      add(value.size());
      for (const auto &item : value)
        add(item);
    }
  }

  // The bindings stop compiling when a member is added, so that none is forgotten here.
  void add(const Gpu &gpu) {
    const auto &[name, capability, loadCache, wideBanks] = gpu;
    all(name, capability, loadCache, wideBanks);
  }

  void add(const AnalysisOptions &options) {
    const auto &[gpus, device, minGain, compiler, debugBuild, code, severities, uncoalesced,
                 bankConflict, budget, shortcuts] = options;
    all(gpus, llvm::StringRef(device ? device->name : ""), minGain, compiler, debugBuild, code,
        severities, uncoalesced, bankConflict, budget, shortcuts);
  }

  void add(const LaunchSetting &launch) {
    const auto &[kernel, grid, block, arguments, origin, location] = launch;
    all(kernel, grid, block, arguments, origin, location.file, location.line);
  }

  void all(const auto &...values) { (add(values), ...); }

  std::string text;
};

} // namespace

Cache::Cache(const std::string &directory)
    : directory(directory), store(directory), programHash(store.isOn() ? hashOfThisProgram() : "") {
}

std::string Cache::keyOf(const Job &job) const {
  const Source &source = job.source;
  const Settings &settings = job.settings;
  if (programHash.empty() || !source.contents.empty() || !job.cubin.empty() ||
      !settings.recorded.empty() || settings.dumpIr)
    return "";
  Key key;
  key.all(programHash, clang::getClangFullVersion(), source.file, source.directory, source.flags,
          source.arch, source.toolkit, source.realArch, source.program, source.deviceArguments,
          source.isClangCommand, source.output, settings.analysis, settings.kernels,
          settings.headers, settings.excluded, settings.launches, settings.argv,
          settings.onlyRecorded, settings.proveFixes, settings.minFixGain,
          hostLibraryFlags(source));
  key.all(settings.hostCompiler,
          settings.hostCompiler.empty() ? "" : describeFile(settings.hostCompiler.front()));
  if (const OtherFiles *others = settings.otherFiles.get()) {
    key.add(others->isWhole);
    for (const CompileCommand *command : others->commands)
      key.all(command->file, command->directory, command->program, command->arguments);
  }
  for (const char *variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
    key.add(llvm::sys::Process::GetEnv(variable));
  if (job.isBinary)
    key.all(describeTools(source.toolkit), absolutePath("."), job.variant);
  else if (settings.analysis.code != CodeChoice::Source)
    key.all(describeCompile(source, settings), settings.compileSeconds);
  return key.text;
}

std::optional<Outcome> Cache::find(const Job &job) {
  std::string key = keyOf(job);
  std::optional<Store::Entry> entry = key.empty() ? std::nullopt : store.find(key);
  return entry ? llvm::expectedToOptional(unpack(std::move(entry->value))) : std::nullopt;
}

std::string Cache::lintBinaryAndStore(const Job &job) const {
  auto start = std::chrono::system_clock::now();
  Job withCache = job;
  withCache.settings.cacheDirectory = directory;
  Outcome outcome = lintBinary(withCache);
  std::string key = outcome.failed() ? "" : keyOf(job), packed = pack(outcome);
  // The comments in the sources that its lines name may suppress findings, which are then gone.
  std::set<std::string> files{job.source.file};
  forEachLocation(outcome, [&](const Location &at) {
    if (at.line != 0)
      files.insert(absolutePath(at.file));
  });
  for (std::string &file : filesBeside(job.source.file))
    files.insert(std::move(file));
  if (!key.empty())
    if (std::optional<Observations> observations = observeFiles(files, start))
      store.put(key, {*observations, packed});
  return packed;
}

std::string Cache::lintAndStore(const Job &job) const {
  if (job.isBinary)
    return lintBinaryAndStore(job);
  llvm::Expected<Parse> parse = prepare(job.source);
  if (!parse)
    return pack(failure(job.source.file, job.settings.analysis, llvm::toString(parse.takeError())));
  std::string key = keyOf(job);
  Observations observations;
  if (!key.empty())
    parse->files = watch(parse->files, observations);
  // The process ends with this job, and freeing the AST would only delay that.
  parse->invocation->getFrontendOpts().DisableFree = true;
  Settings settings = job.settings;
  settings.cacheDirectory = directory;
  std::unique_ptr<MachineCodeJob> machineCode = startMachineCode(job.source, settings);
  std::string packed = pack(lint(*parse, settings));
  if (machineCode && machineCode->observations())
    llvm::set_union(observations, *machineCode->observations());
  if (!key.empty() && (!machineCode || machineCode->observations()))
    store.put(key, {observations, packed});
  return packed;
}

std::string defaultCacheDirectory() {
  llvm::SmallString<128> path;
  return llvm::sys::path::cache_directory(path) ? (path + "/warplint").str() : "";
}

} // namespace warplint
