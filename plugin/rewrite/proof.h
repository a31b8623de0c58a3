#pragma once

#include "analysis/report/report.h"
#include "plugin/rewrite/subject.h"
#include "plugin/rewrite/values.h"

#include <llvm/ADT/StringSet.h>

namespace warplint {

/// Gathers what speaks against an edit. It is safe if nothing does.
///
/// What is shown in this parse's tree holds for another build only if the text that it rests on
/// means the same there. The `restOn` functions look for left-out code that could change that.
class Proof {
public:
  explicit Proof(Subject &subject) : subject(subject) {}

  /// The edit would break the program, or cannot be made. Of several reasons the first is kept.
  void refuse(clang::SourceLocation where, const llvm::Twine &why);
  /// The edit may break the program.
  void markUnsafe(clang::SourceLocation where, const llvm::Twine &why);
  bool isRefused() const { return refusal.has_value(); }

  /// Whether `claim` holds in every launch of `kernel` that this file makes. Unless it holds in any
  /// launch at all, the proof rests on these being all.
  bool holds(const clang::FunctionDecl &kernel, llvm::function_ref<bool(Values &)> claim);

  /// On the values that go into `statement`.
  void restOn(const clang::Stmt &statement);
  /// On the type and the values of `decl`.
  void restOn(const clang::NamedDecl &decl);
  void restOn(const Premises &premises);
  /// On the macros in `text` having no other definitions.
  void restOnMacrosIn(clang::SourceRange text);
  /// On there being no uses of `decl` but those in the tree.
  void restOnAllUses(const clang::NamedDecl &decl);
  /// On the launches of `kernel` that are seen being all, and on their grids and blocks.
  void restOnLaunches(const clang::FunctionDecl &kernel);
  /// On left-out code in `code` having no word that `matters`.
  void restOnNoWord(const Code &code, llvm::function_ref<bool(llvm::StringRef)> matters);

  Subject &subject;
  std::optional<Note> refusal;
  /// See `Fix::unsafe`.
  std::string unsafe;

private:
  void restOnDefinition(llvm::StringRef name);
  void restOnVariable(const clang::VarDecl &variable);
  void restOnChange(const clang::Expr &use, const clang::VarDecl &variable);

  llvm::DenseSet<const void *> visited;
  llvm::StringSet<> macros;
};

} // namespace warplint
