#pragma once

#include "project/settings.h"
#include "project/source.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

namespace warplint {

class Child;

/// What the user's compiler makes of a source for the modelled GPU.
struct MachineCode {
  std::unique_ptr<llvm::MemoryBuffer> cubin;
  /// As `nvdisasm -c -gi -gp` prints it.
  std::unique_ptr<llvm::MemoryBuffer> disassembly;
};

/// Gets a source's machine code in other processes, while this one parses. It writes only to a
/// temporary folder.
class MachineCodeJob {
public:
  /// Starts at once. Both must outlive the job.
  MachineCodeJob(const Source &source, const Settings &settings);
  MachineCodeJob(const MachineCodeJob &) = delete;
  MachineCodeJob &operator=(const MachineCodeJob &) = delete;
  ~MachineCodeJob();

  /// Waits for the code, or says why there is none.
  llvm::Expected<MachineCode> finish();

  /// Whether a program failed or was missing, which another try may not find.
  bool hasFailed() const { return failed; }

private:
  void start();

  const Source &source;
  const Settings &settings;
  bool failed = false;
  /// Why nothing was started.
  std::string obstacle;
  int cubin = -1, disassembly = -1;
  std::unique_ptr<Child> child;
};

} // namespace warplint
