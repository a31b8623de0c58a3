#include "cli/jobs/device_compile.h"

#include "cli/jobs/torch_extension.h"
#include "plugin/parse/nvcc_dialect.h"
#include "project/configuration/values.h"
#include "project/flags/nvcc_words.h"
#include "project/tools/toolkit.h"
#include "project/trust/trust.h"
#include "support/paths.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace warplint {
namespace {

/// The oldest GPU that every supported toolkit has headers for.
constexpr unsigned oldestInEveryToolkit = 75;
/// The oldest that those headers can still be parsed for.
constexpr unsigned oldestParsed = 50;

/// What the user's command line and variables say. An options file is the project's word.
CompileFlags givenFlags(Compiler compiler, const SourceOptions &options) {
  llvm::vfs::InMemoryFileSystem none;
  std::ignore = none.setCurrentWorkingDirectory("/");
  return llvm::expectedToOptional(
             translateFlags(compiler == Compiler::Nvcc ? "nvcc" : "clang", options.flags, none))
      .value_or(CompileFlags());
}

std::vector<Target> targetsOf(const CompileCommand &command, const DeviceCompile &compile,
                              const Gpu &gpu) {
  const CompileFlags &flags = compile.flags;
  if (!flags.targets.empty())
    return flags.targets;
  // Only a database tells the whole command. The wrapper's default is set when it is installed.
  if (flags.compiler == Compiler::Nvcc && flags.targetKeyword.empty() && !command.program.empty() &&
      !isNvccWrapper(command.program))
    return defaultTargets(compile.nvcc);
  std::string arch = gpu.name.substr(0, gpu.name.find(':'));
  if (gpu.capability < oldestInEveryToolkit)
    arch = "sm_" + std::to_string(oldestInEveryToolkit);
  return {{arch, arch}};
}

Target chooseTarget(llvm::ArrayRef<Target> targets, const Gpu &gpu) {
  std::optional<Target> target = targetFor(gpu, targets);
  if (std::string own = chooseArchitecture(architecturesOf(targets)); !target && !own.empty())
    target = targetFor(llvm::cantFail(findGpu(own)), targets);
  std::string oldest = "sm_" + std::to_string(oldestInEveryToolkit);
  if (!target)
    return {oldest, oldest};
  if (capabilityOf(target->virtualArch) < oldestParsed)
    target->virtualArch = oldest;
  return *target;
}

bool isOlder(const std::string &a, const std::string &b) {
  return capabilityOf(a) < capabilityOf(b);
}

/// Whether the user's -D or -U has the last word on `macro`.
bool isOverridden(llvm::StringRef macro, llvm::ArrayRef<std::string> flags) {
  for (auto [flag, value] : llvm::zip(flags, flags.drop_front(flags.empty() ? 0 : 1)))
    if ((flag == "-D" || flag == "-U") &&
        llvm::StringRef(value).split('=').first == macro.split('=').first)
      return true;
  return false;
}

std::string outputOf(const CompileCommand &command, const CompileFlags &flags) {
  if (command.program.empty() || command.isBorrowed)
    return "";
  if (!flags.output.empty())
    return absolutePath(flags.output, command.directory);
  return absolutePath((llvm::sys::path::stem(command.file) + ".o").str(),
                      absolutePath(flags.outputDirectory, command.directory));
}

} // namespace

llvm::Expected<DeviceCompile> readCompile(const CompileCommand &written,
                                          const SourceOptions &options) {
  std::string usersToolkit = llvm::expectedToOptional(findToolkit(options.toolkit)).value_or("");
  Trust trust(usersToolkit, {written.file, written.directory, absolutePath("."),
                             absolutePath(options.buildDirectory)});
  CompileCommand command = options.trustsBuild ? written : trust.unwrap(written);
  if (llvm::StringRef(command.program).contains('/'))
    command.program = absolutePath(command.program, command.directory);
  DeviceCompile compile{.program = isNvccWrapper(command.program) ? "" : command.program};
  CompileFlags &flags = compile.flags;
  if (llvm::Error error = flagsOf(command, options.flags).moveInto(flags))
    compile.error = llvm::toString(std::move(error));
  if (command.program.empty() && compile.error.empty()) {
    TorchExtension torch = findTorchExtension(command, flags);
    compile.note = torch.note;
    llvm::append_range(command.arguments, torch.flags);
    if (!torch.flags.empty())
      compile.error = llvm::toString(flagsOf(command, options.flags).moveInto(flags));
  }
  if (!flags.toolkit.empty())
    flags.toolkit = absolutePath(flags.toolkit, command.directory);
  if (!llvm::is_contained(flags.clang, "-nocudainc")) {
    if (llvm::Error error = findToolkit(options.toolkit.empty() ? flags.toolkit : options.toolkit,
                                        flags.compiler == Compiler::Nvcc ? command.program : "")
                                .moveInto(compile.toolkit))
      return error;
  }
  if (!options.trustsBuild)
    compile.untrusted = trust.screen(compile.program, compile.toolkit, flags,
                                     givenFlags(flags.compiler, options), command);
  if (compile.untrusted.empty())
    llvm::append_range(flags.deviceArguments, flags.plugins);
  // Questions are also put for counts from source, which run nothing that the project names.
  if (!compile.toolkit.empty())
    compile.nvcc = {realPath(usersToolkit) == realPath(compile.toolkit) ? usersToolkit + "/bin/nvcc"
                                                                        : "",
                    toolkitVersion(compile.toolkit)};
  if (!flags.targetKeyword.empty())
    llvm::append_range(flags.targets, expandTargets(compile.nvcc, flags.targetKeyword));
  return compile;
}

Source sourceFor(const CompileCommand &command, const DeviceCompile &compile, const Gpu &gpu) {
  const CompileFlags &flags = compile.flags;
  std::vector<Target> targets = targetsOf(command, compile, gpu);
  Target target = chooseTarget(targets, gpu);
  if (flags.compiler == Compiler::Nvcc && isTooNewFor(compile.nvcc, target.realArch))
    target = {std::min(target.virtualArch, firstOfFamily(target.realArch), isOlder),
              firstOfFamily(target.realArch)};
  Source source{.file = command.file,
                .directory = command.directory,
                .arch = target.virtualArch,
                .toolkit = compile.toolkit,
                .realArch = target.realArch,
                .program = compile.program,
                .deviceArguments = flags.deviceArguments,
                .isClangCommand = flags.compiler == Compiler::Clang,
                .output = outputOf(command, flags),
                .untrusted = compile.untrusted};

  std::vector<std::string> macros = flags.macros;
  if (flags.compiler == Compiler::Nvcc) {
    macros = nvccMacros(compile.nvcc, flags, source.arch);
    // Thrust and CUB put the list into their namespace's name, and so into kernels' symbols.
    if (std::string list = architectureList(targets); list.find(',') != std::string::npos) {
      macros.push_back("__CUDA_ARCH_LIST__=" + list);
      llvm::append_values(source.deviceArguments, "-U__CUDA_ARCH_LIST__",
                          "-D" + asListItem(macros.back()));
    }
  }
  for (const std::string &macro : macros)
    if (!isOverridden(macro, flags.clang))
      source.flags.push_back(impliedMacroFlag(macro));
  if (flags.restrictsKernelPointers)
    source.flags.push_back(std::string("-D") + restrictMacro);
  llvm::append_range(source.flags, flags.clang);
  if (auto own = flags.clangByArch.find(source.arch); own != flags.clangByArch.end())
    llvm::append_range(source.flags, own->second);
  return source;
}

} // namespace warplint
