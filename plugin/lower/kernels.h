#pragma once

#include <string>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace warplint {

/// The functions that a translation unit declares outside system headers.
struct UserFunctions {
  /// Definitions of kernels, in source order. A template gives its instantiations, or its pattern
  /// if it has none. A kernel whose declaration is invalid is listed even without a body.
  std::vector<const clang::FunctionDecl *> kernels;
  /// All the others, as written.
  std::vector<const clang::FunctionDecl *> others;
};

UserFunctions findFunctions(clang::ASTContext &ast);

/// As users write it: "ns::strided<2>".
std::string kernelName(const clang::FunctionDecl &kernel);

} // namespace warplint
