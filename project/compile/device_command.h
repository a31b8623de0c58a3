#pragma once

#include "project/settings.h"
#include "project/source.h"

#include <llvm/Support/Error.h>

namespace warplint {

/// The user's compile, changed to write one cubin with line information to `output`, and the
/// files that it read, as a rule for Make, to `output` with ".d" added.
llvm::Expected<std::vector<std::string>> cubinCommand(const Source &source, Compiler compiler,
                                                      const std::string &output);

} // namespace warplint
