#pragma once

#include "project/database/database.h"
#include "project/flags/flags.h"

namespace warplint {

struct TorchExtension {
  /// They go before the user's.
  std::vector<std::string> flags;
  /// Where the headers were found, or that they were not. Empty if none are needed.
  std::string note;
};

/// What a source without a compile command needs, if it includes headers of PyTorch that `given`,
/// the user's flags, do not lead to.
TorchExtension findTorchExtension(const CompileCommand &command, const CompileFlags &given);

} // namespace warplint
