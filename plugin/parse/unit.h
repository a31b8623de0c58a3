#pragma once

#include "plugin/parse/errors.h"

#include <llvm/ADT/ArrayRef.h>

namespace clang {
class ASTContext;
class CompilerInstance;
class Preprocessor;
} // namespace clang

namespace warplint {

/// A translation unit, parsed to its end for the device side. It may rest on a preamble.
struct Unit {
  clang::ASTContext &ast;
  clang::Preprocessor &preprocessor;
  /// The errors of the parse, from an `ErrorLog`. A kernel that reaches one is skipped.
  llvm::ArrayRef<CompileError> errors;
  /// The compile that made it, where there is one to repeat with edited files.
  clang::CompilerInstance *compiler = nullptr;
};

/// The other translation units that launch the kernels of one.
using Launchers = llvm::ArrayRef<const Unit *>;

} // namespace warplint
