#pragma once

#include "analysis/analyze.h"
#include "analysis/report/outcome.h"
#include "plugin/source/files.h"
#include "project/settings.h"

namespace warplint {

/// The machine code that `settings` ask for, as `analyze` takes it.
class MachineSide {
public:
  /// Waits for the compiler. If there is no machine code, `outcome` says why, and `program` has no
  /// module. The arguments must outlive it.
  MachineSide(const Settings &settings, llvm::ArrayRef<KernelInfo> leftOut, SourceFiles &files,
              Outcome &outcome);
  MachineSide(const MachineSide &) = delete;
  MachineSide &operator=(const MachineSide &) = delete;
  ~MachineSide();

  MachineProgram program;

private:
  std::unique_ptr<machine::Module> module;
};

} // namespace warplint
