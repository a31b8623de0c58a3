#include "runtime/record/machine.h"

#include "support/installation.h"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <vector>

/// The driver's `CUresult`. This program is built without CUDA's headers.
enum cudaError_enum : unsigned; // NOLINT(readability-identifier-naming)

namespace warplint::record {
namespace {

namespace fs = std::filesystem;

template <class Argument> unsigned callDriver(const char *name, Argument argument) {
  static void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
  void *function = driver != nullptr ? dlsym(driver, name) : nullptr;
  if (function == nullptr)
    throw std::runtime_error("no NVIDIA driver was found (libcuda.so.1 cannot be loaded). Record "
                             "on a machine with a GPU; 'warplint verify --recording' needs none");
  return reinterpret_cast<cudaError_enum (*)(Argument)>(function)(argument);
}

/// Where our libraries stand, in the build folder and in an installation.
std::vector<fs::path> ownFolders() {
  fs::path bin = fs::read_symlink("/proc/self/exe").parent_path();
  return {bin.parent_path() / "lib", (bin / WARPLINT_RECORDER_FOLDER).lexically_normal(), bin};
}

std::string cuptiUnder(const fs::path &root, int cudaMajor) {
  std::error_code ignored;
  for (int major = cudaMajor; major >= 12; --major)
    for (const char *folder : {"", "lib", "lib64", "extras/CUPTI/lib64"})
      if (fs::path path = root / folder / ("libcupti.so." + std::to_string(major));
          fs::exists(path, ignored))
        return fs::canonical(path);
  return "";
}

} // namespace

int checkDriver() {
  for (const char *variable : {"CUDA_INJECTION64_PATH", "NV_COMPUTE_PROFILER_PERFWORKS_DIR"})
    if (const char *value = std::getenv(variable); value != nullptr && *value != '\0')
      throw std::runtime_error(std::string("another profiler is attached (") + variable + " is '" +
                               value + "'), and CUPTI serves only one. Run without it");
  int version = 0;
  callDriver("cuDriverGetVersion", &version);
  return version / 1000;
}

std::string findRecorder() {
  for (const fs::path &folder : ownFolders())
    if (fs::path path = folder / "libwarplint-recorder.so"; fs::exists(path))
      return path;
  throw std::runtime_error("libwarplint-recorder.so is missing: this warplint was built without "
                           "CUPTI's headers. Build it with -DWARPLINT_CUPTI_ROOT=FOLDER");
}

std::string findCupti(const std::string &named, int cudaMajor) {
  if (fs::is_regular_file(named))
    return fs::canonical(named);
  std::vector<fs::path> roots{named};
  if (named.empty()) {
    roots = {WARPLINT_CUPTI_FOLDER};
    for (const fs::path &folder : ownFolders())
      roots.insert(roots.begin(), folder / "cupti");
    // Before the system's, as an environment is where a user can put a newer one.
    std::ranges::copy(packagedCudaRoots(), std::back_inserter(roots));
    for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
      if (const char *root = std::getenv(variable))
        roots.emplace_back(root);
    roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr/lib/x86_64-linux-gnu"});
  }
  for (const fs::path &root : roots)
    if (std::string library = root.empty() ? "" : cuptiUnder(root, cudaMajor); !library.empty())
      return library;
  if (named.empty())
    checkGpu();
  throw std::runtime_error("no CUPTI for this driver, which runs CUDA " +
                           std::to_string(cudaMajor) + ", was found" +
                           (named.empty() ? ". Name one with --cupti" : " in '" + named + "'"));
}

void checkGpu() {
  constexpr unsigned stubLibrary = 34;
  constexpr unsigned noDevice = 100;
  unsigned result = callDriver("cuInit", 0U);
  if (result == noDevice)
    throw std::runtime_error("the driver finds no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES");
  if (result == stubLibrary)
    throw std::runtime_error("no NVIDIA driver was found: libcuda.so.1 is the toolkit's stub");
  if (result != 0)
    throw std::runtime_error("the driver does not start (cuInit gives error " +
                             std::to_string(result) + "). Check nvidia-smi");
}

} // namespace warplint::record
