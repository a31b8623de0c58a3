#pragma once

// What nvcc defines and targets by itself. `nvcc --dryrun` says so, but takes as long as a small
// file's whole analysis, so it is asked only where our table may be wrong.

#include "project/flags/flags.h"

namespace warplint {

/// An nvcc, as far as it is known.
struct Nvcc {
  /// Empty if there is none that may be run.
  std::string program;
  /// "13.0"
  std::string version;
};

/// The macros ("NAME" or "NAME=VALUE") of the device compile for `arch`, which is virtual.
std::vector<std::string> nvccMacros(const Nvcc &nvcc, const CompileFlags &flags,
                                    llvm::StringRef arch);

/// The same from `nvcc --dryrun` alone; empty if that fails.
std::vector<std::string> askedMacros(const Nvcc &nvcc, const CompileFlags &flags,
                                     llvm::StringRef arch);

/// What `-arch=KEYWORD` builds. Nothing for "native" on a machine without a GPU.
std::vector<Target> expandTargets(const Nvcc &nvcc, llvm::StringRef keyword);

/// What nvcc builds where no flag names an architecture.
std::vector<Target> defaultTargets(const Nvcc &nvcc);

/// The value of `__CUDA_ARCH_LIST__`: "800,900".
std::string architectureList(llvm::ArrayRef<Target> targets);

/// Whether `arch` is a newer member of a family, which this nvcc cannot build for.
bool isTooNewFor(const Nvcc &nvcc, llvm::StringRef arch);

} // namespace warplint
