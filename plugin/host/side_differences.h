#pragma once

#include "plugin/host/survey.h"

namespace clang {
class Decl;
class Stmt;
} // namespace clang

namespace warplint::host {

/// Finds where the host's compile may differ from the device-side one that we read. It is given the
/// user's declarations and host code, and checks them against `HostText`.
class SideDifferences {
public:
  void visit(const clang::Decl &declaration);
  void visit(const clang::Stmt &statement);
  /// `functions` are all those of the user's host code.
  void addTo(Survey &survey, const clang::ASTContext &context, HostMacros &macros,
             llvm::ArrayRef<const clang::FunctionDecl *> functions) const;

private:
  llvm::DenseSet<const clang::VarDecl *> named;
  /// What may carry a constant into a type or into another constant.
  std::vector<const clang::NamedDecl *> constants;
  std::vector<clang::SourceRange> templateUses;
};

} // namespace warplint::host
