#include "runtime/record/machine.h"

#include "support/installation.h"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <vector>

/// The results of the driver and of CUPTI. This program is built without CUDA's headers.
enum cudaError_enum : unsigned; // NOLINT(readability-identifier-naming)
enum CUptiResult : unsigned;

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

struct Cupti {
  std::string path;
  /// Its CUDA's major version and its own, which wheels do not put into the file's name. Both are 0
  /// for a library that cannot be loaded.
  std::pair<int, uint32_t> version;
};

Cupti examineCupti(const fs::path &path, int major) {
  Cupti cupti{fs::canonical(path), {}};
  if (void *library = dlopen(cupti.path.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
    cupti.version.first = major;
    if (void *function = dlsym(library, "cuptiGetVersion"))
      reinterpret_cast<CUptiResult (*)(uint32_t *)>(function)(&cupti.version.second);
    dlclose(library);
  }
  return cupti;
}

/// The newest under any of `roots` that the driver can run, and of equal ones the first.
std::string newestCupti(const std::vector<fs::path> &roots, int cudaMajor) {
  std::vector<Cupti> found;
  std::error_code ignored;
  for (const fs::path &root : roots)
    for (int major = cudaMajor; major >= 12 && !root.empty(); --major)
      for (const char *folder : {"", "lib", "lib64", "extras/CUPTI/lib64"})
        if (fs::path path = root / folder / ("libcupti.so." + std::to_string(major));
            fs::exists(path, ignored))
          found.push_back(examineCupti(path, major));
  return found.empty() ? "" : std::ranges::max_element(found, {}, &Cupti::version)->path;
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
    std::ranges::copy(packagedCudaRoots(), std::back_inserter(roots));
    for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
      if (const char *root = std::getenv(variable))
        roots.emplace_back(root);
    roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr/lib/x86_64-linux-gnu"});
  }
  if (std::string library = newestCupti(roots, cudaMajor); !library.empty())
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
