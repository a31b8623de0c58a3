#include "project/toolkit.h"

#include "generated/build_info.h"
#include "support/paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include <map>
#include <mutex>

#include <dlfcn.h>
#include <unistd.h>

namespace warplint {
namespace {

namespace fs = llvm::sys::fs;

/// The folder above the `bin` that really holds `program`; empty if there is no such program.
std::string rootOf(llvm::StringRef program) {
  auto path = program.empty() ? std::string() : llvm::sys::findProgramByName(program);
  llvm::SmallString<128> real;
  if (!path || fs::real_path(*path, real))
    return "";
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(real)).str();
}

/// The toolkit that the nvcc on $PATH says it runs from. That nvcc may be a script outside any.
std::string askNvcc() {
  llvm::ErrorOr<std::string> nvcc = llvm::sys::findProgramByName("nvcc");
  std::string answer = dryRun(nvcc ? *nvcc : "", {"-E"});
  llvm::StringRef bin = llvm::StringRef(answer).split("#$ _HERE_=").second.split('\n').first;
  return llvm::sys::path::parent_path(bin).str();
}

} // namespace

std::string dryRun(llvm::StringRef nvcc, llvm::ArrayRef<std::string> arguments) {
  constexpr unsigned secondsLimit = 60;
  static std::mutex mutex;
  static std::map<std::vector<std::string>, std::string> answers;
  std::vector<std::string> command{nvcc.str(), "--dryrun", "-x", "cu", "/dev/null"};
  llvm::append_range(command, arguments);
  std::scoped_lock lock(mutex);
  auto [answer, isNew] = answers.try_emplace(command);
  llvm::SmallString<128> log;
  if (!isNew || nvcc.empty() || fs::createTemporaryFile("warplint", "log", log))
    return answer->second;
  llvm::FileRemover remover(log);
  // The variables' flags are among the arguments, as far as they belong there.
  std::vector<llvm::StringRef> environment;
  for (char **entry = environ; *entry != nullptr; ++entry)
    if (llvm::StringRef name = llvm::StringRef(*entry).split('=').first;
        name != "NVCC_PREPEND_FLAGS" && name != "NVCC_APPEND_FLAGS")
      environment.emplace_back(*entry);
  llvm::sys::ExecuteAndWait(nvcc, llvm::to_vector_of<llvm::StringRef>(command), environment,
                            {"", "", log.str()}, secondsLimit);
  if (auto text = llvm::MemoryBuffer::getFile(log))
    answer->second = (*text)->getBuffer();
  return answer->second;
}

std::string clangPath() {
  if (fs::exists(builtForClang))
    return builtForClang;
  for (const char *name : {"clang++-22", "clang++"})
    if (std::string root = rootOf(name); !root.empty() && fs::exists(root + "/lib/clang/22"))
      return root + "/bin/clang++";
  return builtForClang;
}

std::string toolkitHeaders(llvm::StringRef root) {
  // Conda keeps the headers under `targets` alone.
  for (const char *folder :
       {"/include", "/targets/x86_64-linux/include", "/targets/sbsa-linux/include"})
    if (!root.empty() && fs::exists(root + folder + "/cuda_runtime.h"))
      return (root + folder).str();
  return "";
}

llvm::Expected<std::string> findToolkit(llvm::StringRef named, llvm::StringRef nvcc) {
  if (!named.empty()) {
    if (toolkitHeaders(named).empty())
      return llvm::createStringError("'" + named +
                                     "' is no CUDA toolkit: it lacks include/cuda_runtime.h");
    return absolutePath(named);
  }
  auto variable = [](const char *name) { return llvm::sys::Process::GetEnv(name).value_or(""); };
  for (const std::string &root :
       {rootOf(nvcc), variable("CUDA_PATH"), variable("CUDA_HOME"), rootOf("nvcc")})
    if (!toolkitHeaders(root).empty())
      return absolutePath(root);
  std::string wrapped = askNvcc();
  for (llvm::StringRef root : {wrapped.c_str(), "/usr/local/cuda", "/opt/cuda"})
    if (!toolkitHeaders(root).empty())
      return absolutePath(root);
  return llvm::createStringError("no CUDA toolkit found; install CUDA 12.8 or later (no GPU or "
                                 "driver is needed), or name one with --cuda-path or $CUDA_PATH");
}

llvm::Expected<std::string> findTool(llvm::StringRef name, llvm::StringRef root) {
  auto besides = [](const std::string &own) {
    return absolutePath("../libexec/warplint", llvm::sys::path::parent_path(realPath(own)));
  };
  // In the plugin, the executable is Clang.
  Dl_info library{.dli_fname = ""};
  dladdr(reinterpret_cast<void *>(&rootOf), &library);
  std::string toolkit =
      root.empty() ? llvm::expectedToOptional(findToolkit()).value_or("") : root.str();
  for (const std::string &folder :
       {toolkit + "/bin", besides("/proc/self/exe"), besides(library.dli_fname)})
    if (std::string path = folder + "/" + name.str(); fs::can_execute(path))
      return path;
  if (auto path = llvm::sys::findProgramByName(name))
    return *path;
  return llvm::createStringError(
      name + " is neither in the CUDA toolkit nor on $PATH; install the package cuda-" +
      (name == "ptxas" ? "nvcc" : name));
}

std::string toolkitVersion(llvm::StringRef root) {
  auto header = llvm::MemoryBuffer::getFile(toolkitHeaders(root) + "/cuda.h");
  if (!header)
    return "unknown";
  llvm::StringRef rest = (*header)->getBuffer().split("#define CUDA_VERSION ").second;
  unsigned version = 0;
  if (rest.consumeInteger(10, version))
    return "unknown";
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::vector<std::string> toolkitFlags(llvm::StringRef root) {
  std::string headers = toolkitHeaders(root);
  std::vector<std::string> flags{("--cuda-path=" + root).str(), "-isystem", headers + "/cccl"};
  // The driver leaves these out unless it finds a whole toolkit, and we need only the headers.
  flags.insert(flags.end(), {"-Xclang", "-target-sdk-version=12.8", "--cuda-feature=+ptx90"});
  // Among the user's own, /usr/include would come before the C++ library's headers.
  if (headers != "/usr/include")
    flags.insert(flags.end(), {"-isystem", headers});
  return flags;
}

} // namespace warplint
