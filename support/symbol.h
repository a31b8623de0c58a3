#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace warplint {

/// A kernel's name and signature, the same whether nvcc or Clang made `symbol`. They mangle static
/// kernels and unnamed namespaces differently, and each marks them further under `-rdc`.
std::string signatureOf(llvm::StringRef symbol);

/// The kernel's name with its template arguments, but without its parameters: "scale<float>".
std::string kernelNameOf(llvm::StringRef symbol);

/// The same without namespaces and template arguments: "scale".
std::string templateNameOf(llvm::StringRef symbol);

/// The kernel's name and template arguments, without what compilers spell differently in them: the
/// return and parameter types of the functions that a lambda stands in, and unless
/// `keepsLambdas`, each lambda's own number and parameters. Several kernels may share it.
std::string outlineOf(llvm::StringRef symbol, bool keepsLambdas);

} // namespace warplint
