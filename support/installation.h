#pragma once

// Needs no LLVM, as warplint-record uses it too.

#include <filesystem>
#include <vector>

namespace warplint {

/// The folder above the `bin` or `lib` that holds this code, be it in a program or in the plugin.
std::filesystem::path installationRoot();

/// The folders in which the Pythons of the environment at `prefix` may keep their packages.
std::vector<std::filesystem::path> packageFoldersOf(const std::filesystem::path &prefix);

/// The folders whose `bin`, `include` and `lib` conda or pip may have given parts of CUDA: in the
/// environment that warplint is installed in, then in the active ones.
std::vector<std::filesystem::path> packagedCudaRoots();

} // namespace warplint
