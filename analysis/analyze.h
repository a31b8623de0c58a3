#pragma once

#include "analysis/kernel/hints.h"
#include "analysis/report/report.h"

#include <llvm/ADT/StringRef.h>

#include <functional>
#include <vector>

namespace llvm {
class Function;
class Module;
class raw_ostream;
} // namespace llvm

namespace warplint {

struct KernelFunction {
  KernelInfo info;
  /// Null if `info.skipped` says why there is none.
  llvm::Function *function = nullptr;
  /// With none, the kernel is analysed for assumed launches.
  std::vector<Launch> launches;
  engine::Hints hints;
};

/// The device code of one translation unit.
struct Program {
  /// As Clang's CodeGen emits it for NVPTX at -O3, before any LLVM pass: with value names, and line
  /// tables with columns. The analysis changes it.
  llvm::Module *module = nullptr;
  std::vector<KernelFunction> kernels;
  /// Whether a file, named as in the line tables, is a header of the system or the CUDA toolkit.
  std::function<bool(llvm::StringRef)> isSystemFile;
  /// Asked now and then, if set. Once it says yes, `analyze` returns soon with a partial report.
  std::function<bool()> isCancelled;
  /// If set, each `Kernel` and the interpreter's code for it are printed there.
  llvm::raw_ostream *dump = nullptr;
};

/// Counts every access of every kernel in each of its launches, and runs the checks.
/// `Report::kernels` follows `program.kernels`. Locations are the points that the line tables give:
/// a store stands at its `=`, and a file is named by `DIFile::getFilename`.
Report analyze(const Program &program, const AnalysisOptions &options);

} // namespace warplint
