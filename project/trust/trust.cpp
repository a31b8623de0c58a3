#include "project/trust/trust.h"

#include "project/flags/nvcc_options.h"
#include "project/tools/clang_installation.h"
#include "project/tools/toolkit.h"
#include "project/trust/harmless_flags.h"
#include "project/trust/wrapper_script.h"
#include "support/installation.h"
#include "support/observations.h"
#include "support/paths.h"
#include "support/process.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <unistd.h>

namespace warplint {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;
using Words = std::vector<std::string>;

/// As in "nvcc", "clang++-22" and "x86_64-conda-linux-gnu-g++".
bool isNamed(llvm::StringRef program, llvm::StringRef names) {
  return llvm::Regex(("^([a-z0-9_]+-)*(" + names + ")(-?[0-9.]+)?$").str())
      .match(filename(program));
}

constexpr const char *clangNames = "clang|clang\\+\\+|c\\+\\+|cc|mpicxx|mpic\\+\\+";
constexpr const char *hostNames =
    "clang|clang\\+\\+|c\\+\\+|cc|mpicxx|mpic\\+\\+|mpicc|gcc|g\\+\\+|CC|nvc|nvc\\+\\+|icp?[cx]";

/// The folder that one package would be installed in, such as "/opt/cuda" for "/opt/cuda/bin".
/// Elsewhere than in the usual places, only the superuser's files count as installed.
std::string installationOf(llvm::StringRef folder) {
  llvm::SmallVector<llvm::StringRef> groups;
  if (llvm::Regex("^/(usr/local|usr|opt|nix/store|gnu/store)/[^/]+").match(folder, &groups))
    return groups[0].str();
  fs::file_status status;
  bool isInstalled = geteuid() != 0 && !fs::status(folder, status) && status.getUser() == 0;
  return isInstalled ? folder.take_front(folder.find('/', 1)).str() : "";
}

std::string needsWord(const llvm::Twine &what) {
  return (what + "; --trust-build allows it").str();
}

std::string foreign(const std::string &program, const std::string &directory) {
  if (!fs::exists(absolutePath(program, directory)) && findOnPath(program).empty())
    return "cannot run '" + program + "': there is no such program";
  return needsWord("'" + program + "' is not a compiler of this machine, and is not run");
}

} // namespace

Trust::Trust(std::string toolkit, Words project)
    : usersToolkit(std::move(toolkit)), project(std::move(project)) {}

bool Trust::isOwnFolder(llvm::StringRef folder) const {
  std::string installation = installationOf(folder);
  if (!installation.empty() && llvm::none_of(project, [&](const std::string &path) {
        return (realPath(path) + "/").starts_with(installation + "/");
      }))
    return true;
  Words own = searchPath();
  own.push_back(parent_path(realPath(clangPath())).str());
  if (!usersToolkit.empty())
    own.push_back(usersToolkit + "/bin");
  for (const std::filesystem::path &root : packagedCudaRoots())
    own.push_back(root / "bin");
  return llvm::any_of(own, [&](const std::string &it) { return realPath(it) == folder; });
}

std::string Trust::ownProgram(const std::string &program, const std::string &directory) const {
  if (!llvm::StringRef(program).contains('/'))
    return findOnPath(program);
  std::string path = absolutePath(program, directory), real = realPath(path);
  if (!fs::can_execute(path))
    return "";
  if (std::string folder = realPath(parent_path(path)); isOwnFolder(folder))
    return folder + "/" + filename(path).str();
  std::string plain = filename(path) == "nvcc" && !usersToolkit.empty()
                          ? usersToolkit + "/bin/nvcc"
                          : findOnPath(filename(path));
  // Under a compiler's name, a cache runs the next program of that name.
  if (llvm::is_contained({"ccache", "sccache"}, filename(real)))
    return plain;
  if (isOwnFolder(parent_path(real)))
    return real;
  return sampleOf(real) == sampleOf(plain) ? plain : "";
}

std::string Trust::ownToolkit(const std::string &toolkit) const {
  if (std::string real = realPath(toolkit);
      toolkit != usersToolkit && real != realPath(usersToolkit) && isOwnFolder(real + "/bin"))
    return real;
  std::string nvcc = sampleOf(toolkit + "/bin/nvcc");
  bool isSame = realPath(toolkit) == realPath(usersToolkit) ||
                (!nvcc.empty() && nvcc == sampleOf(usersToolkit + "/bin/nvcc"));
  return isSame ? usersToolkit : "";
}

std::string Trust::ownHostCompiler(const std::string &named, const std::string &directory) const {
  if (std::string folder = realPath(absolutePath(named, directory));
      fs::is_directory(folder) &&
      (llvm::StringRef(named).contains('/') || findOnPath(named).empty()))
    return isOwnFolder(folder) ? folder : ownHostCompiler(folder + "/gcc", directory);
  CompileCommand command = unwrap({.directory = directory, .program = named});
  std::string own = command.arguments.empty() ? ownProgram(command.program, directory) : "";
  return isNamed(own, hostNames) ? own : "";
}

CompileCommand Trust::unwrap(CompileCommand command) const {
  constexpr int deepest = 4;
  if (std::string launcher = std::exchange(command.launcher, "");
      !launcher.empty() && ownProgram(launcher, command.directory).empty()) {
    Words started{command.program};
    llvm::append_range(started, command.arguments);
    Words words = commandOfScript(absolutePath(launcher, command.directory), started);
    if (words.empty())
      command.launcher = launcher;
    else
      takeCommandLine(words, command);
  }
  for (int depth = 0; depth < deepest && llvm::StringRef(command.program).contains('/') &&
                      ownProgram(command.program, command.directory).empty();
       ++depth) {
    Words words =
        commandOfScript(absolutePath(command.program, command.directory), command.arguments);
    if (words.empty())
      break;
    takeCommandLine(words, command);
  }
  return command;
}

std::string Trust::screen(std::string &program, std::string &toolkit, CompileFlags &flags,
                          const CompileFlags &given, const CompileCommand &command) const {
  const std::string &directory = command.directory;
  if (!command.launcher.empty() && ownProgram(command.launcher, directory).empty())
    return "'" + command.launcher + "' may change the compiler's flags, and is not run; " +
           "--trust-build takes it to change none";
  bool isNvcc = flags.compiler == Compiler::Nvcc;
  if (!program.empty()) {
    std::string own = ownProgram(program, directory);
    if (!isNamed(own, isNvcc ? "nvcc" : clangNames))
      return foreign(program, directory);
    program = own;
  }
  if (!toolkit.empty()) {
    std::string own = ownToolkit(toolkit);
    if (own.empty())
      return needsWord("the toolkit '" + toolkit + "' is not one of this machine, and is not run");
    toolkit = own;
  }
  Words allowed = doubtfulFlags(given);
  for (const std::string &flag : doubtfulFlags(flags))
    if (!llvm::is_contained(allowed, flag))
      return needsWord("the flag '" + flag + "' may load or start other code");

  Words screened;
  if (isNvcc) {
    std::string usersChoice = namedHostCompiler(given.deviceArguments);
    for (const auto &[option, value, written] : readNvccArguments(flags.deviceArguments)) {
      if (!option || option->shortName != "ccbin" || value == usersChoice)
        llvm::append_range(screened, written);
      else if (std::string own = ownHostCompiler(value.trim('"').str(), directory); !own.empty())
        llvm::append_values(screened, "-ccbin", own);
      else
        return foreign(value.str(), directory);
    }
    flags.deviceArguments = std::move(screened);
  } else if (llvm::any_of(flags.deviceArguments,
                          [](llvm::StringRef word) {
                            return word.contains("sysroot") || word.starts_with("--cuda-path") ||
                                   word.starts_with("--gcc-");
                          }) &&
             llvm::none_of(given.deviceArguments,
                           [](llvm::StringRef word) { return word.starts_with("--ptxas-path"); })) {
    // Clang would look for ptxas below those folders.
    llvm::Expected<std::string> assembler = findTool("ptxas", toolkit);
    if (!assembler)
      return llvm::toString(assembler.takeError());
    flags.deviceArguments.push_back("--ptxas-path=" + *assembler);
  }
  return "";
}

} // namespace warplint
