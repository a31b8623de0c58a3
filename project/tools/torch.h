#pragma once

// What torch.utils.cpp_extension would give nvcc, found by looking at files. No Python is run.

#include "analysis/report/options.h"

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace warplint {

struct TorchInstallation {
  /// The folder that holds `ATen/`.
  std::string headers;
  /// The `site-packages` that holds `torch/`.
  std::string packages;
  /// The folder of `Python.h`; empty if there is none.
  std::string pythonHeaders;
};

/// The first among the environments of $VIRTUAL_ENV, $CONDA_PREFIX and the python3 on $PATH, the
/// user's own packages, warplint's environment, and the system's.
std::optional<TorchInstallation> findTorch();

/// The flags with which `compiler` finds those headers, and the headers of CUDA's libraries that
/// pip installs with PyTorch, should the toolkit lack them.
std::vector<std::string> torchPathFlags(const TorchInstallation &torch, Compiler compiler);

/// The other flags of an extension's `source`. A macro that the nearest `setup.py` undefines is
/// left out.
std::vector<std::string> torchDialectFlags(const TorchInstallation &torch, Compiler compiler,
                                           llvm::StringRef source);

} // namespace warplint
