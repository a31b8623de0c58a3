#include "project/flags/flags.h"

#include "project/flags/clang_flags.h"
#include "project/flags/nvcc_flags.h"
#include "project/flags/nvcc_words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace warplint {
namespace {

bool onlyClangTakes(llvm::StringRef argument) {
  return argument.starts_with("--cuda-") || argument.starts_with("--offload-") ||
         argument.starts_with("-fgpu-") || argument.starts_with("-fcuda-") ||
         argument.starts_with("-nocuda") || argument.starts_with("-nogpu") ||
         argument.starts_with("-Xarch_") || argument == "-Xclang" || argument == "-xcuda";
}

Compiler compilerOf(llvm::StringRef program, llvm::ArrayRef<std::string> arguments) {
  llvm::StringRef name = llvm::sys::path::filename(program);
  if (name.contains("nvcc"))
    return Compiler::Nvcc;
  bool isClang = name.contains("clang") || llvm::any_of(arguments, onlyClangTakes) ||
                 llvm::StringRef(" " + llvm::join(arguments, " ") + " ").contains(" -x cuda ");
  return isClang ? Compiler::Clang : Compiler::Nvcc;
}

std::vector<std::string> wordsIn(const char *variable) {
  return splitAtSpaces(llvm::sys::Process::GetEnv(variable).value_or(""));
}

} // namespace

bool isNvccWrapper(llvm::StringRef program) {
  return llvm::sys::path::filename(program).starts_with("nvcc_wrapper");
}

llvm::Expected<CompileFlags> translateFlags(llvm::StringRef program,
                                            llvm::ArrayRef<std::string> arguments,
                                            llvm::vfs::FileSystem &files) {
  auto words = expandResponseFiles(arguments, files, llvm::cl::TokenizeGNUCommandLine);
  if (!words)
    return words.takeError();
  CompileFlags flags{.compiler = compilerOf(program, *words)};
  if (flags.compiler == Compiler::Clang) {
    flags.deviceArguments = withoutSideEffects(*words);
    flags.plugins = pluginFlags(*words);
  } else {
    std::vector<std::string> all = wordsIn("NVCC_PREPEND_FLAGS");
    llvm::append_range(all, isNvccWrapper(program) ? unwrapKokkos(*words) : *words);
    llvm::append_range(all, wordsIn("NVCC_APPEND_FLAGS"));
    if (llvm::Error error = readNvccFlags(all, files, flags).moveInto(*words))
      return error;
  }
  if (llvm::Error error = readClangFlags(*words, flags))
    return error;
  return flags;
}

} // namespace warplint
