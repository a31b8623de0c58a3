#include "support/process.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace warplint {
namespace {

namespace fs = llvm::sys::fs;
using Words = std::vector<std::string>;

Words absoluteFoldersIn(const char *variable) {
  std::string list = llvm::sys::Process::GetEnv(variable).value_or("");
  Words folders;
  for (llvm::StringRef folder : llvm::split(list, ':'))
    if (folder.starts_with("/"))
      folders.push_back(folder.str());
  return folders;
}

Words toolEnvironment() {
  Words entries;
  // The arguments already hold what matters of nvcc's two variables.
  for (char **entry = environ; *entry != nullptr; ++entry)
    if (!llvm::is_contained({"PATH", "LD_LIBRARY_PATH", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"},
                            llvm::StringRef(*entry).split('=').first))
      entries.emplace_back(*entry);
  // nvcc puts "FOLDER:" before each. After that, an empty list would mean the working directory.
  for (const char *variable : {"PATH", "LD_LIBRARY_PATH"}) {
    Words folders = absoluteFoldersIn(variable);
    entries.push_back(variable +
                      ("=" + (folders.empty() ? "/dev/null" : llvm::join(folders, ":"))));
  }
  return entries;
}

std::vector<char *> pointersTo(Words &words) {
  std::vector<char *> pointers(words.size() + 1);
  llvm::transform(words, pointers.begin(), [](std::string &word) { return word.data(); });
  return pointers;
}

llvm::Expected<int> spawn(Words words, int output, int errors, bool isTool) {
  std::string program =
      words[0].find('/') == std::string::npos && isTool ? findOnPath(words[0]) : words[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  Words environment;
  if (isTool) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    environment = toolEnvironment();
  }
  for (auto [from, to] : {std::pair{output, STDOUT_FILENO}, {errors, STDERR_FILENO}})
    if (from != to)
      posix_spawn_file_actions_adddup2(&actions, from, to);
  pid_t process = 0;
  int error =
      posix_spawnp(&process, program.c_str(), &actions, &attributes, pointersTo(words).data(),
                   isTool ? pointersTo(environment).data() : environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    return llvm::createStringError("cannot run '" + words[0] + "': " + llvm::sys::StrError(error));
  return process;
}

} // namespace

Words searchPath() { return absoluteFoldersIn("PATH"); }

std::string findOnPath(llvm::StringRef name) {
  for (const std::string &folder : searchPath())
    if (std::string path = folder + "/" + name.str(); fs::can_execute(path))
      return path;
  return "";
}

llvm::Expected<int> startTool(Words words, const std::string &directory, int output, int errors) {
  if (directory.empty())
    return spawn(std::move(words), output, errors, /*isTool=*/true);
  // The program inherits our working directory: before glibc 2.29, a spawn cannot change it.
  llvm::SmallString<128> before;
  std::ignore = fs::current_path(before);
  if (std::error_code error = fs::set_current_path(directory))
    return llvm::createStringError("cannot run '" + words[0] + "' in '" + directory +
                                   "': " + error.message());
  llvm::Expected<int> process = spawn(std::move(words), output, errors, /*isTool=*/true);
  std::ignore = fs::set_current_path(before);
  return process;
}

llvm::Expected<int> runProgram(Words words, int output) {
  llvm::Expected<int> process = spawn(std::move(words), output, STDERR_FILENO, /*isTool=*/false);
  if (!process)
    return process;
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, *process, &status, 0);
  return status;
}

} // namespace warplint
