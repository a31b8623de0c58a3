#pragma once

#include <map>
#include <string>
#include <vector>

namespace warplint {

/// A translation unit, and how to parse it.
struct Source {
  /// Absolute.
  std::string file;
  /// What relative paths in `flags` start from.
  std::string directory;
  /// In Clang's spelling, as `translateFlags` gives them.
  std::vector<std::string> flags;
  /// The architecture to parse for, which sets `__CUDA_ARCH__`.
  std::string arch = "sm_90";
  /// The root of the CUDA toolkit.
  std::string toolkit;
  /// Text that stands in for files on disk, by absolute path.
  std::map<std::string, std::string> contents;
};

} // namespace warplint
