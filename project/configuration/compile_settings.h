#pragma once

#include "project/settings.h"

#include <llvm/Support/Error.h>

namespace warplint {

/// What a user may say to warplint inside a compile by Clang. Each is empty if not given.
struct CompileOptions {
  std::string arch;
  std::string checks;
  std::string config;
  std::string code;
};

/// The settings for linting inside Clang's compile of `mainFile` for the GPU `targetCpu`: from
/// `options`, else from the configuration file, else from the compile.
llvm::Expected<Settings> settingsForCompile(llvm::StringRef mainFile, llvm::StringRef targetCpu,
                                            const CompileOptions &options);

} // namespace warplint
