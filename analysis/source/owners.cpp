#include "analysis/source/owners.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/Path.h>

namespace warplint {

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
  return name.starts_with("Kokkos_") ||
         llvm::any_of(folders, [&](const char *folder) { return path.contains(folder); });
}

namespace engine {

Owner Owners::of(const llvm::DIFile *file) const {
  auto [entry, isNew] = known.try_emplace(file, Owner::System);
  if (isNew && file && (!isSystemFile || !isSystemFile(file->getFilename())))
    entry->second = isLibraryHeader(file->getFilename()) ? Owner::Library : Owner::User;
  return entry->second;
}

bool Owners::isUsers(const llvm::Function &function) const {
  return function.getSubprogram() && of(function.getSubprogram()->getFile()) == Owner::User;
}

} // namespace engine
} // namespace warplint
