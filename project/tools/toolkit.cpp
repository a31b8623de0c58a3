#include "project/tools/toolkit.h"

#include "project/tools/answers.h"
#include "support/installation.h"
#include "support/paths.h"
#include "support/process.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace warplint {
namespace {

namespace fs = llvm::sys::fs;

/// The folder above the `bin` that really holds `program`; empty if there is no such program.
std::string rootOf(llvm::StringRef program) {
  std::string path = program.contains('/') ? program.str() : findOnPath(program);
  llvm::SmallString<128> real;
  if (fs::real_path(path, real))
    return "";
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(real)).str();
}

/// The toolkit that the nvcc on $PATH says it runs from. That nvcc may be a script outside any.
std::string askNvcc() {
  std::string answer = dryRun(findOnPath("nvcc"), {"-E"});
  llvm::StringRef bin = llvm::StringRef(answer).split("#$ _HERE_=").second.split('\n').first;
  return llvm::sys::path::parent_path(bin).str();
}

} // namespace

std::string dryRun(llvm::StringRef nvcc, llvm::ArrayRef<std::string> arguments) {
  std::vector<std::string> command{nvcc.str(), "--dryrun", "-x", "cu", "/dev/null"};
  llvm::append_range(command, arguments);
  return answerTo(command);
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
  std::vector<std::string> roots{askNvcc()};
  // Many environments hold only the runtime's headers, which cannot be parsed alone.
  for (const std::filesystem::path &root : packagedCudaRoots())
    if (fs::can_execute((root / "bin/nvcc").string()))
      roots.push_back(root);
  llvm::append_values(roots, "/usr/local/cuda", "/opt/cuda");
  for (const std::string &root : roots)
    if (!toolkitHeaders(root).empty())
      return absolutePath(root);
  return llvm::createStringError("no CUDA toolkit found; install CUDA 12.8 or later (no GPU or "
                                 "driver is needed), or name one with --cuda-path or $CUDA_PATH");
}

llvm::Expected<std::string> findTool(llvm::StringRef name, llvm::StringRef root) {
  std::string toolkit =
      root.empty() ? llvm::expectedToOptional(findToolkit()).value_or("") : root.str();
  for (const std::string &folder :
       {toolkit + "/bin", (installationRoot() / "libexec/warplint").string()})
    if (std::string path = folder + "/" + name.str(); fs::can_execute(path))
      return path;
  if (std::string path = findOnPath(name); !path.empty())
    return path;
  for (const std::filesystem::path &packaged : packagedCudaRoots())
    if (std::string path = packaged / "bin" / name.str(); fs::can_execute(path))
      return path;
  llvm::StringRef package = name == "ptxas" ? "nvcc" : name;
  return llvm::createStringError(
      name + " is neither in the CUDA toolkit nor on $PATH; install the package cuda-" + package +
      ", which pip calls nvidia-cuda-" + package);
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

std::vector<std::string> toolkitPathFlags(llvm::StringRef root) {
  std::string headers = toolkitHeaders(root);
  std::vector<std::string> flags{("--cuda-path=" + root).str(), "-isystem", headers + "/cccl"};
  // Among the user's own, /usr/include would come before the C++ library's headers.
  if (headers != "/usr/include")
    flags.insert(flags.end(), {"-isystem", headers});
  return flags;
}

std::vector<std::string> toolkitFlags(llvm::StringRef root) {
  std::vector<std::string> flags = toolkitPathFlags(root);
  // The driver leaves these out unless it finds a whole toolkit, and we need only the headers.
  flags.insert(flags.end(), {"-Xclang", "-target-sdk-version=12.8", "--cuda-feature=+ptx90"});
  return flags;
}

} // namespace warplint
