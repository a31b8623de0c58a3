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
  /// The virtual architecture, which sets `__CUDA_ARCH__`. compute_100f is spelt "sm_100f".
  std::string arch = "sm_90";
  /// The root of the CUDA toolkit.
  std::string toolkit;
  /// Text that stands in for files on disk, by absolute path.
  std::map<std::string, std::string> contents;

  /// The architecture of the machine code that the modelled GPU would run: what the build has for
  /// it, else its own. For a GPU that cannot run the build, it is one that the flags name.
  std::string realArch = "sm_90";
  /// The compiler, as the database names it. Empty for the toolkit's nvcc, or for any Clang.
  std::string program;
  /// The user's flags for that compiler, without inputs, outputs, architectures, warnings as
  /// errors, and all that picks a phase or writes a file. They include $NVCC_PREPEND_FLAGS and
  /// $NVCC_APPEND_FLAGS, which must be unset for a compile with them.
  std::vector<std::string> deviceArguments;
  /// Whether `deviceArguments` are Clang's, and not nvcc's.
  bool isClangCommand = false;
  /// The object that the build writes. Absolute; empty without a database.
  std::string output;
  /// Why the command must not be run without `--trust-build`. Empty if it may be run.
  std::string untrusted;
};

} // namespace warplint
