#pragma once

#include "analysis/kernel/kernel.h"
#include "analysis/machine/module.h"

namespace warplint::machine {

/// The name that the report knows a file by, or none for a header of the system or the toolkit.
/// If the empty path has one, an access without a line of the user's stands in the machine code:
/// its file is the kernel's symbol, its line 0, and its column one more than its instruction's
/// offset.
using UserFiles = std::function<std::optional<std::string>(llvm::StringRef path)>;

/// A `Kernel`, and what keeps it alive.
struct LiftedKernel {
  LiftedKernel();
  LiftedKernel(LiftedKernel &&) noexcept;
  ~LiftedKernel();

  struct Storage;
  std::unique_ptr<Storage> storage;
  engine::Kernel kernel;
  /// For each thread: the part of the stack that holds spilled registers.
  unsigned spillBytes = 0;
};

/// The front end for machine code:
///
///     parse ► graph, with calls copied in ► lift to IR ► join pairs, recover idioms ► describe
///
/// `source` is the same kernel from the source front end, or null. It lends names, and plausible
/// values for unknown arguments; it decides no count, and must outlive the result. Without
/// it, `hints` name the arguments.
llvm::Expected<LiftedKernel> liftKernel(const Module &module, llvm::StringRef symbol,
                                        const engine::Kernel *source, const UserFiles &files,
                                        const engine::Hints &hints);

/// Whether the kernel's parameters are as many and as large as those of `source`, which
/// `liftKernel` needs.
bool haveSameParameters(const Module &module, llvm::StringRef symbol, const engine::Kernel &source);

} // namespace warplint::machine
