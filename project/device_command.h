#pragma once

#include "project/settings.h"
#include "project/source.h"

#include <llvm/Support/Error.h>

namespace warplint {

/// The user's compile, changed to write one cubin with line information to `output`.
llvm::Expected<std::vector<std::string>> cubinCommand(const Source &source, Compiler compiler,
                                                      const std::string &output);

} // namespace warplint
