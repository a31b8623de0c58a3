#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace warplint {

/// Whether the glob `pattern` matches a kernel's symbol or its name, with or without the
/// namespaces and the template arguments. Spaces do not count.
bool matchesKernel(llvm::StringRef pattern, llvm::StringRef name, llvm::StringRef symbol);

/// Whether one of `patterns` matches, or there are none.
bool passesFilter(llvm::ArrayRef<std::string> patterns, llvm::StringRef name,
                  llvm::StringRef symbol);

} // namespace warplint
