#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace warplint {

/// A patch in the unified format, for `git apply` or `patch -p1`. Empty if the texts are equal.
std::string unifiedDiff(llvm::StringRef path, llvm::StringRef before, llvm::StringRef after);

} // namespace warplint
