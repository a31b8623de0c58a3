#include "plugin/entry/sibling_compiles.h"

#include "project/flags.h"
#include "project/values.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <unistd.h>

namespace warplint {

bool isChosenArchitecture(llvm::StringRef architecture) {
  std::string parent = "/proc/" + std::to_string(getppid());
  if (!llvm::sys::fs::equivalent(parent + "/exe", "/proc/self/exe"))
    return true;
  auto command = llvm::MemoryBuffer::getFileAsStream(parent + "/cmdline");
  if (!command)
    return true;
  std::vector<std::string> arguments;
  for (llvm::StringRef word : llvm::split((*command)->getBuffer(), '\0'))
    arguments.push_back(word.str());
  std::optional<CompileFlags> flags =
      llvm::expectedToOptional(translateFlags("clang", arguments, *llvm::vfs::getRealFileSystem()));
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
