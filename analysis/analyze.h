#pragma once

#include "analysis/kernel/hints.h"
#include "analysis/report/report.h"

#include <llvm/ADT/StringRef.h>

#include <functional>
#include <set>
#include <vector>

namespace llvm {
class Function;
class Module;
class raw_ostream;
} // namespace llvm

namespace warplint {
namespace machine {
class Module;
} // namespace machine

struct KernelFunction {
  KernelInfo info;
  /// Null if `info.skipped` says why there is none.
  llvm::Function *function = nullptr;
  /// With none, the kernel is analysed for assumed launches.
  std::vector<Launch> launches;
  engine::Hints hints;
};

/// The cubin that a compiler made of a translation unit.
struct MachineProgram {
  const machine::Module *module = nullptr;
  /// The name that the line tables would give a file of the user's; none for any other file.
  std::function<std::optional<std::string>(llvm::StringRef path)> userFile;
  /// By `signatureOf`, the kernels that the source has but that are not to be analysed.
  std::set<std::string> leftOut;
  /// Asked about each kernel that the source lacks. It may add launches, and says
  /// whether to analyse it. The location is empty if no line of it is the user's.
  std::function<bool(KernelFunction &)> adopts;
  /// Told of each kernel that is not counted from machine code, and why.
  std::function<void(const KernelInfo &, const std::string &)> onFailure;
};

/// The device code of one translation unit.
struct Program {
  /// As Clang's CodeGen emits it for NVPTX at -O3, before any LLVM pass: with value names, and line
  /// tables with columns. The analysis changes it. Null if there is no source.
  llvm::Module *module = nullptr;
  std::vector<KernelFunction> kernels;
  /// Whether a file, named as in the line tables, is a header of the system or the CUDA toolkit.
  std::function<bool(llvm::StringRef)> isSystemFile;
  /// Asked now and then, if set. Once it says yes, `analyze` returns soon with a partial report.
  std::function<bool()> isCancelled;
  /// If set, each `Kernel` and the interpreter's code for it are printed there.
  llvm::raw_ostream *dump = nullptr;
  /// Without a module, counts are from source.
  MachineProgram machine;
  /// No check is run, and the report has every launch, even two that count alike.
  bool onlyPrices = false;
};

/// Counts every access of every kernel in each of its launches, and runs the checks.
/// `Report::kernels` follows `program.kernels`, and ends with the adopted ones. Locations are the
/// points that the line tables give: a store stands at its `=`, and a file is named by
/// `DIFile::getFilename`. The findings are not ranked yet; see `rankFindings`.
Report analyze(const Program &program, const AnalysisOptions &options);

} // namespace warplint
