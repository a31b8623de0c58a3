#include "plugin/examine/machine_side.h"

#include "analysis/machine/module.h"
#include "project/compile/machine_code.h"
#include "project/configuration/given_launch.h"
#include "support/kernel_pattern.h"
#include "support/paths.h"
#include "support/symbol.h"
#include "support/wording.h"

namespace warplint {
namespace {

/// A kernel that Clang did not see is the user's if one of its lines is, or if it was recorded.
bool adopts(KernelFunction &kernel, const Settings &settings, SourceFiles &files) {
  KernelInfo &info = kernel.info;
  bool isRecorded = settings.recorded.contains(signatureOf(info.symbol));
  if (!settings.headers.empty() ||
      (!isRecorded && (settings.onlyRecorded || info.location.file.empty())))
    return false;
  if (info.location.file.empty())
    info.location.file = files.mainFile();
  kernel.launches = launchesWithoutSource(settings, info);
  return !isExcluded(files.absolute(info.location.file), settings.excluded) &&
         passesFilter(settings.kernels, info.name, info.symbol);
}

} // namespace

MachineSide::MachineSide(const Settings &settings, llvm::ArrayRef<KernelInfo> leftOut,
                         SourceFiles &files, Outcome &outcome) {
  if (settings.machineCode == nullptr || settings.analysis.code == CodeChoice::Source)
    return;
  settings.machineCode->start(files.allFiles());
  llvm::Expected<MachineCode> code = settings.machineCode->finish();
  if (llvm::Error error =
          code ? machine::Module::read(std::move(code->cubin), std::move(code->disassembly))
                     .moveInto(module)
               : code.takeError()) {
    std::string why = llvm::toString(std::move(error));
    if (settings.analysis.code == CodeChoice::Machine)
      outcome.problems.push_back({{files.mainFile()}, "there is no machine code: " + why});
    else
      outcome.notices.push_back("counts are estimated from source, as there is no machine code: " +
                                why);
    return;
  }
  if (std::optional<std::string> notice = module->notice())
    outcome.notices.push_back(*notice);

  program.module = module.get();
  program.userFile = [&files](llvm::StringRef path) { return files.userFile(path); };
  // A library's kernel is counted if it was recorded.
  for (const KernelInfo &kernel : leftOut)
    if (std::string signature = signatureOf(kernel.symbol); !settings.recorded.contains(signature))
      program.leftOut.insert(signature);
  program.adopts = [&](KernelFunction &kernel) { return adopts(kernel, settings, files); };
  program.onFailure = [&outcome](const KernelInfo &kernel, const std::string &why) {
    outcome.notices.push_back("kernel " + inQuotes(kernel.name) +
                              " is estimated from source: " + why);
  };
}

MachineSide::~MachineSide() = default;

} // namespace warplint
