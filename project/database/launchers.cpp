// What stands before the compiler in a build's command.

#include "project/database/database.h"
#include "project/flags/nvcc_words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

using llvm::sys::path::filename;

llvm::ArrayRef<std::string> withoutLaunchers(llvm::ArrayRef<std::string> words) {
  bool takesOptions = llvm::is_contained({"env", "ionice", "nice", "taskset", "time", "timeout"},
                                         filename(words.front()));
  for (auto [at, word] : llvm::enumerate(words)) {
    if (word.starts_with("-") && word != "-E" && !takesOptions)
      break;
    llvm::StringRef name = filename(word);
    if ((name.starts_with("nvcc") || name.starts_with("clang")) && !word.ends_with(".cu") &&
        !llvm::StringRef(word).contains('='))
      return words.drop_front(at);
  }
  return words;
}

/// These leave the code as it is, so the project's own copies need not be run or read.
bool isKnownLauncher(llvm::StringRef word) {
  return llvm::is_contained({"buildcache", "ccache", "cmake", "distcc", "env", "icecc",
                             "kokkos_launch_compiler", "sccache"},
                            filename(word));
}

} // namespace

void takeVariable(llvm::StringRef name, llvm::StringRef value, CompileCommand &command) {
  std::vector<std::string> &words = command.arguments;
  bool isNvcc = filename(command.program).starts_with("nvcc");
  if (isNvcc && name == "NVCC_CCBIN")
    words.insert(words.begin(), {"-ccbin", value.str()});
  if (isNvcc && (name == "NVCC_PREPEND_FLAGS" || name == "NVCC_APPEND_FLAGS")) {
    std::vector<std::string> flags = splitAtSpaces(value);
    words.insert(name == "NVCC_APPEND_FLAGS" ? words.end() : words.begin(), flags.begin(),
                 flags.end());
  }
  if (!value.empty() && (name == "CPATH" || name == "CPLUS_INCLUDE_PATH"))
    for (llvm::StringRef folder : llvm::split(value, ':'))
      llvm::append_values(words, name == "CPATH" ? "-I" : "-isystem",
                          folder.empty() ? "." : folder.str());
}

void takeCommandLine(llvm::ArrayRef<std::string> words, CompileCommand &command) {
  llvm::ArrayRef<std::string> plain = withoutLaunchers(words);
  command.program = plain.front();
  command.arguments = plain.drop_front();
  for (llvm::StringRef word : words.drop_back(plain.size())) {
    if (auto [name, value] = word.split('='); word.contains('='))
      takeVariable(name, value, command);
    else if (word == words.front() && word.contains('/') && !isKnownLauncher(word))
      command.launcher = word;
  }
}

} // namespace warplint
