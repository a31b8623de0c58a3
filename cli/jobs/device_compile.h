#pragma once

#include "cli/jobs/source_options.h"
#include "project/database/database.h"
#include "project/flags/nvcc_macros.h"
#include "project/source.h"

namespace warplint {

/// A compile command, read. It does not depend on the GPU that is modelled.
struct DeviceCompile {
  /// With the targets that "native" and "all" stand for.
  CompileFlags flags;
  /// See `Source`.
  std::string program, untrusted;
  /// Empty with `-nocudainc`.
  std::string toolkit;
  Nvcc nvcc;
  /// What is wrong with the flags, which costs this file alone.
  std::string error;
  /// See `Job::note`.
  std::string note;
};

/// Runs no program that `command` names. Unless `options` trust the build, it leaves only those of
/// the machine to be run later.
llvm::Expected<DeviceCompile> readCompile(const CompileCommand &command,
                                          const SourceOptions &options);

/// What the build gives `gpu` to run. Only where the flags name no architecture does `gpu` decide
/// what is compiled.
Source sourceFor(const CompileCommand &command, const DeviceCompile &compile, const Gpu &gpu);

} // namespace warplint
