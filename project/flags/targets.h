#pragma once

#include "analysis/hardware/gpu.h"

#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <string>
#include <vector>

namespace warplint {

/// One image of a fat binary. `-arch=sm_80` makes two: {sm_80, sm_80} and its PTX, {sm_80, ""}.
struct Target {
  /// What the source is compiled for. compute_90a is spelt "sm_90a".
  std::string virtualArch;
  /// What ptxas assembles for; empty for PTX.
  std::string realArch;

  bool operator==(const Target &) const = default;
};

/// 90 for "sm_90a"; 0 if `arch` is no such name.
unsigned capabilityOf(llvm::StringRef arch);

/// "sm_100a" for "sm_107a". The whole family runs its code.
std::string firstOfFamily(llvm::StringRef arch);

/// The GPUs that `targets` are meant for, each once.
std::vector<std::string> architecturesOf(llvm::ArrayRef<Target> targets);

/// The same, but none for machine code and PTX for sm_52 alone. CUDA 12 builds that unasked, and
/// CMake writes it down, so it tells nothing of the user's GPU.
std::vector<std::string> chosenArchitectures(llvm::ArrayRef<Target> targets);

/// The image that the driver would load on `gpu`: the newest machine code that runs there, else the
/// newest PTX, assembled for `gpu`. None if the build does not run there.
std::optional<Target> targetFor(const Gpu &gpu, llvm::ArrayRef<Target> targets);

} // namespace warplint
