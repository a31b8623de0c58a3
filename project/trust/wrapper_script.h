#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace warplint {

/// The command that the script at `path` runs for `arguments`, found without running it. Empty
/// unless the script is one plain command for a shell, such as `exec nvcc -DTILE=32 "$@"`.
std::vector<std::string> commandOfScript(const std::string &path,
                                         llvm::ArrayRef<std::string> arguments);

} // namespace warplint
