#pragma once

#include "plugin/parse/errors.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>

#include <vector>

namespace clang {
class Decl;
class FunctionDecl;
class SourceManager;
class Stmt;
} // namespace clang

namespace warplint {

/// Visits every statement and expression of a function's or a variable's definition, outer ones
/// first. That includes member initialisers and the default arguments it uses.
void forEachStatement(const clang::Decl &definition,
                      llvm::function_ref<void(const clang::Stmt &)> visit);

/// Whether `location`, or the macro expansion it lies in, is within the text of `decl`.
bool contains(const clang::Decl &decl, clang::SourceLocation location);

/// Which functions and global variables a kernel needs, so that only those are lowered.
class Reach {
public:
  using Definitions = llvm::SetVector<const clang::Decl *>;

  /// The kernel and all that it uses, directly or not.
  Definitions from(const clang::FunctionDecl &kernel);

  /// Why CodeGen cannot be trusted with `definitions`, which `from` gave; empty if it can.
  std::string fault(const Definitions &definitions, llvm::ArrayRef<CompileError> errors) const;

private:
  struct Node {
    std::vector<const clang::Decl *> uses;
    bool invalid = false;
  };

  const Node &node(const clang::Decl &definition);

  llvm::DenseMap<const clang::Decl *, Node> nodes;
};

} // namespace warplint
