#include "support/installation.h"

#include <algorithm>
#include <cstdlib>

#include <dlfcn.h>
#include <link.h>

namespace warplint {
namespace {

namespace stdfs = std::filesystem;

void addEnvironment(const stdfs::path &prefix, std::vector<stdfs::path> &roots) {
  roots.push_back(prefix);
  for (const stdfs::path &packages : packageFoldersOf(prefix))
    // The wheels of CUDA 13 share a folder. Those of CUDA 12 have one each, and no nvcc.
    for (const char *wheel : {"cu13", "cuda_cupti"})
      roots.push_back(packages / "nvidia" / wheel);
}

} // namespace

std::vector<stdfs::path> packageFoldersOf(const stdfs::path &prefix) {
  std::vector<stdfs::path> folders;
  std::error_code ignored;
  for (const stdfs::directory_entry &python : stdfs::directory_iterator(prefix / "lib", ignored))
    if (python.path().filename().string().starts_with("python3"))
      for (const char *packages : {"site-packages", "dist-packages"})
        folders.push_back(python.path() / packages);
  std::ranges::sort(folders);
  return folders;
}

stdfs::path installationRoot() {
  Dl_info symbol{};
  link_map *object = nullptr;
  dladdr1(reinterpret_cast<void *>(&addEnvironment), &symbol, reinterpret_cast<void **>(&object),
          RTLD_DL_LINKMAP);
  // The dynamic linker gives the program itself no name.
  const char *file = *object->l_name == '\0' ? "/proc/self/exe" : object->l_name;
  std::error_code ignored;
  return stdfs::weakly_canonical(file, ignored).parent_path().parent_path();
}

std::vector<stdfs::path> packagedCudaRoots() {
  std::vector<stdfs::path> roots;
  addEnvironment(installationRoot(), roots);
  for (const char *variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (const char *prefix = std::getenv(variable); prefix != nullptr && *prefix != '\0')
      addEnvironment(prefix, roots);
  return roots;
}

} // namespace warplint
