#include "support/libraries.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <array>

namespace warplint {
namespace {

bool liesIn(llvm::StringRef path, llvm::ArrayRef<const char *> folders) {
  return llvm::any_of(folders, [&](const char *folder) { return path.contains(folder); });
}

} // namespace

bool isLibraryHeader(llvm::StringRef path) {
  static constexpr std::array folders{"include/cute/",
                                      "include/cutlass/",
                                      "include/thrust/",
                                      "thrust/thrust/",
                                      "include/cub/",
                                      "cub/cub/",
                                      "include/cccl/",
                                      "libcudacxx/include/",
                                      "include/cuda/std/",
                                      "include/ATen/",
                                      "include/c10/",
                                      "include/torch/",
                                      "include/desul/",
                                      "experimental/__p0009_bits/",
                                      "experimental/__p2642_bits/",
                                      "include/RAJA/",
                                      "Eigen/src/"};
  llvm::StringRef name = llvm::sys::path::filename(path);
  if (name.ends_with(".cu") || name.ends_with(".cpp"))
    return false;
  return name.starts_with("Kokkos_") || liesIn(path, folders);
}

bool isToolkitLibraryHeader(llvm::StringRef path) {
  return liesIn(path, {"/__cccl/", "/cuda/std/", "/nv/target", "/nv/detail/", "/cub/", "/thrust/",
                       "/cooperative_groups/"});
}

bool isSystemPath(llvm::StringRef path) {
  static const llvm::Regex folders(
      "^/usr/(include|lib)/|^/(usr/local|opt)/cuda[^/]*/|/lib/(clang|gcc)/|"
      "/(targets/[^/]+-linux|nvidia/cu[^/]*)/include/|"
      "-packages/(triton|numba|numba_cuda|torch/_inductor/runtime)/");
  return folders.match(path);
}

} // namespace warplint
