#pragma once

#include "project/source.h"

#include <string>
#include <vector>

namespace warplint {

/// The Clang of the version that warplint was built for. A parse does not need it to exist.
std::string clangPath();

/// The folder whose `include` holds Clang's built-in headers: those that came with warplint, else
/// those of `clangPath`.
std::string clangResources();

/// The flags that give Clang the C and C++ libraries of nvcc's usual host compiler, the g++ on
/// $PATH. It finds none by itself that conda or a cluster's modules have installed. A build's
/// own Clang command gets none.
std::vector<std::string> hostLibraryFlags(const Source &source);

} // namespace warplint
