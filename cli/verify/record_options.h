#pragma once

#include "cli/command.h"

namespace warplint {

/// What `record` and `verify --run` pass on to `warplint-record`, which checks the values.
struct RecordOptions {
  bool counters = false;
  bool countersOnly = false;
  bool noCode = false;
  std::vector<std::string> onlyCounters;
  std::vector<std::string> kernels;
  std::string repeats;
  std::string limit;
  std::string cupti;
  /// The program and its arguments.
  std::vector<std::string> program;

  /// Adds all but --kernel and the program.
  void addTo(Command &command);

  /// The command that records into `output`, starting with the path of `warplint-record`.
  llvm::Expected<std::vector<std::string>> commandLine(const std::string &output) const;
};

} // namespace warplint
