#pragma once

#include "analysis/report/options.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace warplint {

/// What a compile command says about its device code.
struct CompileFlags {
  /// Whose command it is. Flags that both compilers take count as nvcc's.
  Compiler compiler = Compiler::Nvcc;
  /// The flags that bear on parsing, in Clang's spelling.
  std::vector<std::string> clang;
  /// The architectures it builds for, each as "sm_90" or "sm_90a".
  std::vector<std::string> architectures;
  /// Clang's `--cuda-path`.
  std::string toolkit;
  /// nvcc's `-G`.
  bool debugBuild = false;
  LoadCache loadCache = LoadCache::Default;
};

/// Reads the flags of nvcc or Clang. `program` is the compiler's name, or empty if the flags must
/// tell. Inputs, outputs and all that does not bear on the device code are dropped. Option files
/// are read from `files`, whose working directory is the compile's.
llvm::Expected<CompileFlags> translateFlags(llvm::StringRef program,
                                            llvm::ArrayRef<std::string> arguments,
                                            llvm::vfs::FileSystem &files);

} // namespace warplint
