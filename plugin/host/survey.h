#pragma once

#include "plugin/host/handover.h"
#include "plugin/host/host_text.h"
#include "plugin/parse/unit.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include <optional>
#include <vector>

namespace clang {
class ASTContext;
class CallExpr;
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace warplint::host {

/// What one walk over the user's host code tells. Functions are given by their definitions, and
/// variables by their canonical declarations.
struct Survey {
  struct LaunchCall {
    const clang::FunctionDecl *function;
    const clang::CallExpr *call;
  };

  /// Every `<<<>>>`, every call of a launch function of the CUDA runtime, and every handover.
  std::vector<LaunchCall> sites;
  Handovers handovers;
  /// The functions from which a site can be reached.
  llvm::SetVector<const clang::FunctionDecl *> launchers;
  /// The functions that another function or an initialiser names.
  llvm::DenseSet<const clang::FunctionDecl *> referenced;
  /// By the canonical declaration of each function of the user's, defined or not, those that name
  /// it.
  llvm::MapVector<const clang::FunctionDecl *, llvm::SmallVector<const clang::FunctionDecl *, 2>>
      users;
  /// Of functions, kernels, and variables with static storage, in the order of the text.
  llvm::SetVector<const clang::NamedDecl *> definitions;
  /// The functions with calls that we may not see: those of initialisers, and virtual ones that a
  /// library or another file can call.
  llvm::DenseSet<const clang::FunctionDecl *> calledUnseen;
  const clang::FunctionDecl *main = nullptr;
  /// The variables with any use but reading them.
  llvm::DenseSet<const clang::VarDecl *> written;
  /// The variables that may be written where the interpreter never looks: in the initialisers of
  /// globals, and on lines with errors, whose statements the parser may have dropped.
  llvm::DenseSet<const clang::VarDecl *> writtenUnseen;
  /// The functions that may, by any path, use a global that is not constant.
  llvm::SetVector<const clang::FunctionDecl *> usingGlobals;
  /// Those globals.
  llvm::DenseSet<const clang::VarDecl *> globalsUsed;
  /// Whether no such function runs before `main`, so that globals then have their first values.
  bool startsQuietly = true;
  /// Whether a constant initialiser may get the address of a global from a function.
  bool startsWithAddresses = false;
  /// Always set; optional only because it is built last.
  std::optional<HostText> text;
  /// Whether the host may instantiate some template otherwise than the device does.
  bool templateArgumentsDiffer = false;
};

Survey survey(const Unit &unit, HostMacros &macros, const Handovers &handovers);

} // namespace warplint::host
