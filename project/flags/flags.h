#pragma once

#include "analysis/report/options.h"
#include "project/flags/targets.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <map>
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
  /// Those that Clang's `-Xarch_sm_90` gives to one architecture.
  std::map<std::string, std::vector<std::string>> clangByArch;
  /// The macros that flags define as a side effect, such as "_OPENMP=201511" or "__CUDACC_RDC__".
  std::vector<std::string> macros;
  std::vector<Target> targets;
  /// "native", "all" or "all-major", which stand for more targets; else empty.
  std::string targetKeyword;
  /// nvcc's own options that may define macros. None names a file or a program.
  std::vector<std::string> switches;
  /// Whether one of `switches` is of a later nvcc than we know.
  bool hasUnknownSwitch = false;
  /// See `Source::deviceArguments`.
  std::vector<std::string> deviceArguments;
  /// The flags that load plugins into Clang, other than warplint. `deviceArguments` lacks them.
  std::vector<std::string> plugins;
  /// Whether `-x` says that the input is CUDA.
  bool namesCuda = false;
  /// As written after `-o`; empty without one.
  std::string output;
  /// nvcc's `-odir`.
  std::string outputDirectory;
  /// Clang's `--cuda-path`.
  std::string toolkit;
  /// nvcc's `-G`.
  bool debugBuild = false;
  /// nvcc's `-restrict`.
  bool restrictsKernelPointers = false;
  LoadCache loadCache = LoadCache::Default;
  /// It comes from `-flcm`, which `-dlcm` does not override.
  bool isLoadCacheForced = false;
};

/// Reads the flags of nvcc, Kokkos' nvcc_wrapper or Clang; for nvcc also $NVCC_PREPEND_FLAGS and
/// $NVCC_APPEND_FLAGS. `program` is the compiler's name, or empty if the flags must tell. Option
/// files are read from `files`, whose working directory is the compile's.
llvm::Expected<CompileFlags> translateFlags(llvm::StringRef program,
                                            llvm::ArrayRef<std::string> arguments,
                                            llvm::vfs::FileSystem &files);

/// Whether `program` is Kokkos' script, which takes GCC's flags and compiles all C++ as CUDA.
bool isNvccWrapper(llvm::StringRef program);

} // namespace warplint
