#pragma once

#include "project/source.h"

#include <llvm/Support/Error.h>

namespace warplint {

/// Clang's driver starts a device compile for each architecture, and tells none about the others.
/// This reads the driver's command line to say whether the compile for `architecture` is the one
/// that reports. When in doubt, it says yes.
bool isChosenArchitecture(llvm::StringRef architecture);

/// From the same command line, how to compile `file` again for `architecture`.
llvm::Expected<Source> sourceOfThisCompile(const std::string &file,
                                           const std::string &architecture);

} // namespace warplint
