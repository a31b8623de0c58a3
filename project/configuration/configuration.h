#pragma once

#include "project/settings.h"

#include <llvm/Support/Error.h>

namespace warplint {

/// What a `.warplint.toml` says.
struct Configuration {
  /// Absolute; empty when there is no file.
  std::string path;
  /// All but the GPUs and the compiler, which the compile decides unless they are given below.
  Settings settings;
  std::vector<Gpu> gpus;
  std::optional<Compiler> compiler;
  std::optional<CodeChoice> code;
  /// Absolute; empty if none is named.
  std::string recording;
};

inline constexpr const char *configurationName = ".warplint.toml";

/// The path of the nearest configuration at or above the folder of `source`; empty if none.
std::string findConfiguration(llvm::StringRef source);

/// An error starts with `path` and the line. An empty `path` gives the defaults.
llvm::Expected<Configuration> loadConfiguration(llvm::StringRef path);

llvm::Expected<Configuration> parseConfiguration(llvm::StringRef text, llvm::StringRef path);

} // namespace warplint
