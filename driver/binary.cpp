#include "driver/binary.h"

#include "analysis/analyze.h"
#include "analysis/report/join.h"
#include "analysis/report/merge.h"
#include "analysis/report/ranking.h"
#include "driver/images.h"
#include "driver/triton.h"
#include "project/comments/suppression.h"
#include "project/configuration/given_launch.h"
#include "project/database/file_kind.h"
#include "project/tools/toolkit.h"
#include "support/kernel_pattern.h"
#include "support/libraries.h"
#include "support/paths.h"
#include "support/symbol.h"
#include "support/wording.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

/// Tells the user's files by their paths alone, which may be those of another machine.
class Files {
public:
  explicit Files(const std::string &toolkit)
      : headers(llvm::expectedToOptional(findToolkit(toolkit)).value_or("")) {
    if (!headers.empty())
      headers = realPath(toolkitHeaders(headers)) + "/";
  }

  std::optional<std::string> userFile(llvm::StringRef path) {
    auto [entry, isNew] = known.try_emplace(path);
    if (isNew && path.empty())
      entry->second = "";
    else if (std::string file = isNew ? absolutePath(path) : ""; isNew && !isSystem(file))
      entry->second = file;
    return entry->second;
  }

private:
  bool isSystem(const std::string &file) const {
    return isSystemPath(file) || (!headers.empty() && realPath(file).starts_with(headers));
  }

  std::string headers;
  llvm::StringMap<std::optional<std::string>> known;
};

/// Joins equal findings that have no line. Unrolling makes many of one access.
void joinRepeats(Report &report) {
  std::map<std::tuple<std::string, Severity, bool, std::string>, std::vector<Finding>> repeats;
  for (Finding &finding : std::exchange(report.findings, {}))
    if (finding.location.line == 0 && finding.parts.empty() && !finding.accesses.empty())
      repeats[{finding.location.file, finding.severity, finding.gainsTooLittle, finding.message}]
          .push_back(finding);
    else
      report.findings.push_back(std::move(finding));
  for (std::vector<Finding> &alike : llvm::make_second_range(repeats))
    report.findings.push_back(joinFindings(std::move(alike), report));
}

/// Moves what stands in machine code (see `machine::UserFiles`) onto `file`.
void standOnFile(Outcome &outcome, const std::string &file) {
  auto nameInstruction = [](Finding &finding) {
    if (const Location &at = finding.location; at.line == 0 && at.column != 0)
      finding.message =
          llvm::formatv("in {0} at {1:x}: {2}", inQuotes(shortName(kernelNameOf(at.file))),
                        at.column - 1, finding.message);
  };
  for (Finding &finding : outcome.report.findings) {
    nameInstruction(finding);
    llvm::for_each(finding.parts, nameInstruction);
  }
  forEachLocation(outcome, [&](Location &at) {
    if (at.line == 0)
      at = {file};
  });
}

class BinaryLinter {
public:
  BinaryLinter(const Job &job, std::optional<TritonKernel> triton)
      : job(job), settings(job.settings), triton(std::move(triton)), files(job.source.toolkit) {}

  BinaryArguments arguments;

  Outcome lint(llvm::StringRef cubin) {
    Outcome outcome{.report = {settings.analysis.gpus, settings.analysis.compiler},
                    .files = {job.source.file}};
    llvm::Expected<machine::Cubin> contents = machine::readCubin(cubin);
    if (llvm::Error error = !contents ? contents.takeError() : analyse(cubin, *contents, outcome))
      return failure(job.source.file, settings.analysis, llvm::toString(std::move(error)));
    Report &report = outcome.report;
    for (const KernelInfo &kernel : report.kernels)
      if (!kernel.skipped.empty())
        outcome.problems.push_back(notAnalysed(kernel));
    joinRepeats(report);
    dropFindings(report.findings, report, [&](const Finding &finding) {
      std::vector<Finding> kept{finding};
      if (finding.location.line != 0)
        dropSuppressed(kept, report, settings.excluded);
      return kept.empty();
    });
    standOnFile(outcome, job.source.file);
    rankFindings(report.findings, settings.analysis);
    for (KernelInfo &kernel : report.kernels)
      kernel.symbol = variantSymbol(kernel.symbol, job.variant);
    return outcome;
  }

private:
  llvm::Error analyse(llvm::StringRef cubin, const machine::Cubin &contents, Outcome &outcome) {
    // Most cubins of a library need not be disassembled if kernels are named.
    bool isWanted = false;
    for (const auto &[symbol, routine] : contents.routines)
      if (KernelInfo info{symbol.str(), kernelNameOf(symbol)}; routine.isKernel && isNamed(info))
        isWanted = true;
      else if (routine.isKernel)
        leaveOut(info, settings.onlyRecorded ? "not in the recording" : "not matching --kernel",
                 outcome);
    if (!isWanted)
      return llvm::Error::success();
    llvm::Expected<std::unique_ptr<machine::Module>> module = readModule(cubin, job);
    if (!module)
      return module.takeError();
    if (std::optional<std::string> notice = (*module)->notice())
      outcome.notices.push_back(*notice);
    Program program;
    program.dump = settings.dumpIr ? &llvm::errs() : nullptr;
    program.machine = {
        .module = module->get(),
        .userFile = [&](llvm::StringRef path) { return files.userFile(path); },
        .adopts = [&](KernelFunction &kernel) { return adopts(kernel, **module, outcome); }};
    outcome.report = analyze(program, settings.analysis);
    return llvm::Error::success();
  }

  bool isNamed(const KernelInfo &info) const {
    return (!settings.onlyRecorded || settings.recorded.contains(signatureOf(info.symbol))) &&
           (passesFilter(settings.kernels, info.name, info.symbol) ||
            passesFilter(settings.kernels, info.name + job.variant, ""));
  }

  static void leaveOut(KernelInfo info, const char *why, Outcome &outcome) {
    info.skipped = why;
    outcome.leftOut.push_back(std::move(info));
  }

  bool adopts(KernelFunction &kernel, const machine::Module &module, Outcome &outcome) {
    KernelInfo &info = kernel.info;
    if (!isNamed(info))
      return false;
    info.name += job.variant;
    bool isRecorded = settings.recorded.contains(signatureOf(info.symbol));
    bool hasLines = false;
    machine::forEachSourceLine(module.textOf(info.symbol),
                               [&](const machine::SourceLine &) { hasLines = true; });
    const char *why = nullptr;
    if (!info.location.file.empty() && isExcluded(info.location.file, settings.excluded))
      why = "excluded by the configuration";
    else if (info.location.file.empty() && hasLines && !isRecorded && settings.kernels.empty())
      why = "in system headers, running none of your code";
    if (info.location.file.empty())
      info.location = {info.symbol};
    if (why != nullptr)
      leaveOut(info, why, outcome);
    else
      describe(kernel, module.cubin.routines.at(info.symbol));
    return why == nullptr;
  }

  /// Gives a kernel its launches, and what Triton's files tell of it.
  void describe(KernelFunction &kernel, const machine::Routine &routine) {
    std::vector<BinaryParameter> parameters;
    if (triton) {
      kernel.info.language = KernelLanguage::Triton;
      if (triton->parameters.size() <= routine.parameters.size())
        parameters = triton->parameters;
    }
    parameters.resize(routine.parameters.size());
    for (auto [position, parameter, own] : llvm::enumerate(parameters, routine.parameters)) {
      parameter.bytes = own.bytes;
      if (!parameter.name.empty())
        kernel.hints[{position, 0}].name = parameter.name;
    }
    kernel.launches = launchesWithoutSource(
        settings, kernel.info, triton ? triton->launch : Launch(),
        [&](const LaunchSetting &it) { return arguments.valuesFor(it, kernel.info, parameters); });
  }

  const Job &job;
  const Settings &settings;
  std::optional<TritonKernel> triton;
  Files files;
};

/// Tells of the kernels that are built only for other GPUs.
void leaveOutOthers(llvm::ArrayRef<std::string> symbols, const Job &job, bool isTriton,
                    Outcome &outcome) {
  std::string why = "built only for other GPUs than " + job.settings.analysis.gpus.front().name;
  std::vector<std::string> names;
  for (const std::string &symbol : symbols) {
    outcome.leftOut.push_back({symbol, kernelNameOf(symbol), {job.source.file}, why});
    if (passesFilter(job.settings.kernels, kernelNameOf(symbol), symbol))
      names.push_back(inQuotes(shortName(kernelNameOf(symbol))));
  }
  if (names.empty())
    return;
  // Each kernel of a cache is a job, and equal notices are shown once.
  std::string subject = isTriton ? "some kernels of Triton's cache are "
                        : names.size() == 1
                            ? names[0] + " is "
                            : names[0] + " and " + withCommas(names.size() - 1) + " more are ";
  outcome.notices.push_back(subject + why + "; --arch chooses another");
}

} // namespace

Outcome lintBinary(const Job &job) {
  std::optional<TritonKernel> triton;
  bool isTriton = job.cubin.empty() && isTritonCubin(job.source.file);
  if (isTriton)
    if (llvm::Error error = readTritonKernel(job.source.file).moveInto(triton))
      return failure(job.source.file, job.settings.analysis, llvm::toString(std::move(error)));
  // One cache serves all of a user's GPUs.
  llvm::Expected<Cubins> cubins =
      job.cubin.empty() ? cubinsIn(job, /*mayBeForOtherGpus=*/isTriton) : Cubins{{job.cubin}};
  if (!cubins)
    return failure(job.source.file, job.settings.analysis, llvm::toString(cubins.takeError()));
  BinaryLinter linter(job, std::move(triton));
  const AnalysisOptions &options = job.settings.analysis;
  std::vector<Outcome> outcomes{
      {.report = {options.gpus, options.compiler}, .files = {job.source.file}}};
  for (const std::string &cubin : cubins->loaded)
    outcomes.push_back(linter.lint(cubin));
  llvm::append_range(outcomes.back().problems, linter.arguments.problems());
  leaveOutOthers(cubins->otherKernels, job, isTriton, outcomes.back());
  return merge(outcomes);
}

std::string variantSymbol(const std::string &symbol, llvm::StringRef variant) {
  return variant.empty() ? symbol : signatureOf(symbol) + variant.ltrim().str();
}

} // namespace warplint
