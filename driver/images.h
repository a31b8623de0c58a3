#pragma once

#include "analysis/machine/module.h"
#include "driver/job.h"

namespace warplint {

// These run CUDA's tools in a child process, so they are not for a program with threads.

/// The architectures that the job's file has machine code or PTX for; see `chosenArchitectures`.
llvm::Expected<std::vector<std::string>> architecturesIn(const Job &job);

struct Cubins {
  /// The preferred first.
  std::vector<std::string> loaded;
  /// The symbols of the kernels that are built only for other GPUs.
  std::vector<std::string> otherKernels;
};

/// The cubins from which the job's first GPU would load the file's kernels.
/// PTX is assembled where no machine code has one of its kernels. It is an error if there are none,
/// unless the file `mayBeForOtherGpus`.
llvm::Expected<Cubins> cubinsIn(const Job &job, bool mayBeForOtherGpus);

llvm::Expected<std::unique_ptr<machine::Module>> readModule(llvm::StringRef cubin, const Job &job);

} // namespace warplint
