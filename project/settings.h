#pragma once

#include "analysis/report/launch.h"
#include "analysis/report/options.h"

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace warplint {

class MachineCodeJob;
struct OtherFiles;

/// Values that the user gives for a launch. They replace what the host code says, field by field.
struct LaunchSetting {
  /// A pattern for `matchesKernel`; empty for every kernel.
  std::string kernel;
  std::optional<std::array<uint32_t, 3>> grid;
  std::optional<std::array<uint32_t, 3>> block;
  /// A parameter or a member of one ("n", "view.pitch"), and its value as written.
  std::vector<std::pair<std::string, std::string>> arguments;
  LaunchOrigin origin = LaunchOrigin::CommandLine;
  /// Where the configuration file says so.
  Location location;
};

/// All that decides what is reported for a translation unit, apart from its source and flags.
struct Settings {
  AnalysisOptions analysis;
  /// Patterns for the kernels to analyse; empty for all.
  std::vector<std::string> kernels;
  /// If not empty, only the kernels that use code from one of these files. Absolute.
  std::vector<std::string> headers;
  /// Globs of absolute paths whose code is left out.
  std::vector<std::string> excluded;
  std::vector<LaunchSetting> launches;
  /// The program's arguments, without its name. Absent if they are not known.
  std::optional<std::vector<std::string>> argv;
  /// nvcc's host compiler, with the flags that decide its macros. Empty if it may not be asked.
  std::vector<std::string> hostCompiler;
  /// The rest of the compilation database, into which host code is followed. May be null.
  std::shared_ptr<const OtherFiles> otherFiles;
  /// By a pattern for kernels (empty for all), values to assume in place of the plausible ones.
  /// Given another report's `Launch::sizes`, a kernel is priced at the same sizes as there.
  std::map<std::string, Sizes> sizes;
  /// Recorded launches by `signatureOf` the kernel. They replace all others of that kernel.
  std::map<std::string, std::vector<Launch>> recorded;
  /// Given a kernel's signature and the files that the unit reads, says why the kernel's recorded
  /// launches are of other code, or returns "". If it is unset, recorded launches always count.
  std::function<std::string(const std::string &, const std::vector<std::string> &)> whyOutdated;
  /// Analyse only the kernels that `recorded` names.
  bool onlyRecorded = false;
  /// Turn the findings' remedies into fixes. Each costs a further parse.
  bool proveFixes = false;
  /// How many times as fast a fix must make its kernel.
  double minFixGain = 1.1;
  /// Where machine code comes from. If null, counts are from source.
  MachineCodeJob *machineCode = nullptr;
  /// Where machine code is kept for later runs; empty for nowhere.
  std::string cacheDirectory;
  /// How long the compiler and the disassembler may take for one file.
  unsigned compileSeconds = 600;
  /// Print to stderr the lowered IR, and what the engine makes of each kernel.
  bool dumpIr = false;
  /// See `Program::isCancelled`.
  std::function<bool()> isCancelled;
};

} // namespace warplint
