#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Demangle/Demangle.h>

namespace warplint {

/// A kernel's name and signature, the same whether nvcc or Clang made `symbol`. They mangle static
/// kernels and unnamed namespaces differently, and each marks them further under `-rdc`.
inline std::string signatureOf(llvm::StringRef symbol) {
  if (size_t start = symbol.find("__Z");
      symbol.starts_with("__nv_static_") && start != llvm::StringRef::npos)
    symbol = symbol.drop_front(start + 1);
  return llvm::demangle(symbol.split("__intern__").first.split("__static__").first);
}

} // namespace warplint
