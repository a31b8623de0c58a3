#pragma once

// Triton keeps each compiled kernel in a folder of its own: NAME.cubin, its launch's figures in
// NAME.json, and its parameters in the IR of NAME.ttir. torch.compile's cache holds such folders.

#include "driver/arguments.h"
#include "driver/job.h"

namespace warplint {

struct TritonKernel {
  /// With its block and shared bytes.
  Launch launch;
  /// Without those that Triton appends. Empty if the IR was not kept.
  std::vector<BinaryParameter> parameters;
};

/// For a path that `isTritonCubin`.
llvm::Expected<TritonKernel> readTritonKernel(llvm::StringRef cubin);

/// The files that decide what `isTritonCubin` and `readTritonKernel` give, whether they exist or
/// not.
std::vector<std::string> filesBeside(llvm::StringRef cubin);

/// Makes the jobs for Triton's cubins act as one input. Kernels that share a name get their
/// folders' names as `Job::variant`, and an `--arg` has to fit only one kernel of them all.
void relateTritonJobs(std::vector<Job> &jobs);

} // namespace warplint
