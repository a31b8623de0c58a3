#pragma once

#include "project/settings.h"
#include "project/source.h"
#include "support/observations.h"

#include <llvm/ADT/ArrayRef.h>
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

/// A text that changes with the command that makes the machine code, and with the programs that it
/// runs. If none would be run, it says why.
std::string describeCompile(const Source &source, const Settings &settings);

/// Under this key the cache has the source's cubin.
std::string keyOfCubin(const Source &source, const Settings &settings);

/// Gets a source's machine code in other processes, while this one parses. It writes only to a
/// temporary folder, and to `Settings::cacheDirectory`.
class MachineCodeJob {
public:
  /// Starts at once, unless the source has `contents`. Both must outlive the job.
  MachineCodeJob(const Source &source, const Settings &settings);
  MachineCodeJob(const MachineCodeJob &) = delete;
  MachineCodeJob &operator=(const MachineCodeJob &) = delete;
  ~MachineCodeJob();

  /// Starts a job that has not started. `inputs` are the absolute paths of the files that the
  /// source reads, by which the compiler is led to its `contents`.
  void start(llvm::ArrayRef<std::string> inputs);

  /// Waits for the code, or says why there is none. It may be asked again.
  llvm::Expected<MachineCode> finish();

  /// Says, after `finish`, that a compile of this source with edits failed.
  void noteFailure() { observed.reset(); }

  /// After `finish`, what the answer rests on besides `describeCompile`. Nothing if that is not
  /// known, or if a program failed.
  const std::optional<Observations> &observations() const { return observed; }

  const Source &source;

private:
  const Settings &settings;
  std::optional<Observations> observed;
  /// Why there is no code.
  std::string obstacle;
  int cubin = -1, disassembly = -1;
  std::unique_ptr<Child> child;
};

/// Starts a job and makes it `settings.machineCode`. Null if the settings ask for counts from
/// source.
std::unique_ptr<MachineCodeJob> startMachineCode(const Source &source, Settings &settings);

} // namespace warplint
