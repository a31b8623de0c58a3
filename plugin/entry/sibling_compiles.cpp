#include "plugin/entry/sibling_compiles.h"

#include "project/configuration/values.h"
#include "project/flags/flags.h"
#include "support/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <unistd.h>

namespace warplint {

namespace {

/// The driver is this process's parent, or for a single job this process itself.
std::optional<CompileFlags> flagsOfDriver(const std::string &process) {
  auto command = llvm::MemoryBuffer::getFileAsStream(process + "/cmdline");
  if (!command || !llvm::sys::fs::equivalent(process + "/exe", "/proc/self/exe"))
    return std::nullopt;
  std::vector<std::string> arguments;
  for (llvm::StringRef word : llvm::drop_begin(llvm::split((*command)->getBuffer(), '\0')))
    if (!word.empty())
      arguments.push_back(word.str());
  if (llvm::is_contained(arguments, "-cc1"))
    return std::nullopt;
  return llvm::expectedToOptional(
      translateFlags("clang", arguments, *llvm::vfs::getRealFileSystem()));
}

std::optional<CompileFlags> flagsOfParent() {
  return flagsOfDriver("/proc/" + std::to_string(getppid()));
}

} // namespace

llvm::Expected<Source> sourceOfThisCompile(const std::string &file,
                                           const std::string &architecture) {
  std::optional<CompileFlags> flags = flagsOfParent();
  if (!flags)
    flags = flagsOfDriver("/proc/self");
  if (!flags)
    return llvm::createStringError("the command line of Clang's driver cannot be read");
  llvm::append_range(flags->deviceArguments, flags->plugins);
  return Source{.file = file,
                .directory = absolutePath("."),
                .flags = flags->clang,
                .arch = architecture,
                .toolkit = flags->toolkit,
                .realArch = architecture,
                .program = realPath("/proc/self/exe"),
                .deviceArguments = flags->deviceArguments,
                .isClangCommand = true};
}

bool isChosenArchitecture(llvm::StringRef architecture) {
  std::optional<CompileFlags> flags = flagsOfParent();
  if (!flags)
    return true;
  std::vector<std::string> built;
  for (const Target &target : flags->targets)
    built.push_back(target.realArch);
  if (!llvm::is_contained(built, architecture))
    return true;
  std::string chosen = chooseArchitecture(built);
  return chosen.empty() || chosen == architecture;
}

} // namespace warplint
