#pragma once

#include "analysis/analyze.h"
#include "analysis/report/outcome.h"
#include "plugin/parse/parse.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

/// One form of a translation unit's kernels: all that comparing and pricing them needs. It outlives
/// its parse, and nothing changes it.
struct Version {
  struct Kernel : KernelFunction {
    /// The launches of the host code, whatever the settings say.
    std::vector<Launch> hostLaunches;
    /// The same for any arguments of the program, and not only for those of `--argv`.
    std::vector<Launch> possibleLaunches;
    /// Of a kernel that could not be lowered: the source of all that it uses.
    std::string text;
  };

  /// The path that the line tables call `name`.
  std::string absolute(llvm::StringRef name) const;

  const Kernel *find(llvm::StringRef symbol) const;

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  /// Their places, like those of the problems, are absolute.
  std::vector<Kernel> kernels;
  std::vector<Problem> problems;
  /// The absolute paths of the files that the parse read.
  std::vector<std::string> inputs;
  /// The compile's working directory.
  std::string directory;
  /// Names in the line tables: those of the system's headers, and by real path all others.
  llvm::StringSet<> systemFiles;
  llvm::StringMap<std::string> userFiles;
};

using KernelFilter = llvm::function_ref<bool(const clang::FunctionDecl &)>;

/// The kernels that `settings` select. One that `needsCode` turns down has only its launches.
Version versionOf(const Unit &unit, const Settings &settings, KernelFilter needsCode = nullptr);

/// Parses in this process.
llvm::Expected<Version> versionOf(const Parse &parse, const Settings &settings,
                                  KernelFilter needsCode = nullptr);

} // namespace warplint
