#include "project/compile/device_command.h"

#include "project/flags/nvcc_words.h"
#include "project/tools/clang_installation.h"
#include "project/tools/toolkit.h"
#include "project/trust/nvcc_shell.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint {
namespace {

using Words = std::vector<std::string>;

/// Of flags in Clang's spelling, those that decide what the preprocessor sees.
Words preprocessorFlags(llvm::ArrayRef<std::string> flags) {
  Words kept;
  for (size_t at = 0; at < flags.size(); ++at)
    if (at + 1 < flags.size() &&
        llvm::is_contained({"-D", "-U", "-I", "-isystem", "-include"}, flags[at])) {
      llvm::append_range(kept, flags.slice(at++, 2));
    } else if (flags[at].starts_with("-std=c++")) {
      kept.push_back(flags[at]);
    }
  return kept;
}

llvm::Expected<Words> nvccCommand(const Source &source) {
  Words words{source.isClangCommand ? "" : source.program};
  if (words[0].empty())
    if (llvm::Error error = findTool("nvcc", source.toolkit).moveInto(words[0]))
      return error;
  llvm::append_range(words, source.isClangCommand ? preprocessorFlags(source.flags)
                                                  : source.deviceArguments);
  std::string virtualArch = "compute_" + source.arch.substr(source.arch.find('_') + 1);
  llvm::append_values(words, "-cubin", "-lineinfo", "-w", "-gencode",
                      "arch=" + virtualArch + ",code=" + source.realArch, "-x", "cu");
  return words;
}

llvm::Expected<Words> clangCommand(const Source &source) {
  bool isOwn = source.isClangCommand && !source.program.empty();
  Words words{isOwn ? source.program : clangPath()};
  // Without a database the flags are incomplete, so a missing -O does not mean an unoptimised
  // build.
  if (!isOwn)
    words.emplace_back("-O3");
  llvm::append_range(words, hostLibraryFlags(source));
  if (llvm::is_contained(source.flags, "-nocudainc")) {
    llvm::Expected<std::string> assembler = findTool("ptxas", source.toolkit);
    if (!assembler)
      return assembler.takeError();
    llvm::append_values(words, "-nocudalib", "--cuda-feature=+ptx88", "--ptxas-path=" + *assembler);
  } else if (!isOwn) {
    llvm::append_range(words, toolkitPathFlags(source.toolkit));
  }
  // Clang takes a toolkit whose version it cannot tell, such as conda's, for a newer one.
  if (!isOwn && toolkitVersion(source.toolkit) == "12.8")
    words.emplace_back("--cuda-feature=+ptx87");
  llvm::append_range(words, source.isClangCommand ? source.deviceArguments : source.flags);
  words.emplace_back("-fplugin-arg-warplint-off");
  llvm::append_values(words, "--cuda-device-only", "-c", "-gline-tables-only", "-w",
                      "--cuda-gpu-arch=" + source.realArch, "-x", "cuda");
  return words;
}

} // namespace

llvm::Expected<Words> cubinCommand(const Source &source, Compiler compiler,
                                   const std::string &output) {
  llvm::Expected<Words> words =
      compiler == Compiler::Nvcc ? nvccCommand(source) : clangCommand(source);
  if (!words)
    return words;
  // nvcc's own -MD would preprocess the host's side as well.
  for (const std::string &word : Words{"-MD", "-MF", output + ".d"})
    if (compiler == Compiler::Nvcc)
      llvm::append_values(*words, "-Xcompiler", asListItem(forShell(word)));
    else
      words->push_back(word);
  llvm::append_values(*words, source.file, "-o", output);
  if (compiler == Compiler::Nvcc)
    if (llvm::Error error = checkForShell(llvm::ArrayRef(*words).drop_front()))
      return error;
  return words;
}

} // namespace warplint
