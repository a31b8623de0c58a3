#pragma once

#include "analysis/report/report.h"
#include "plugin/rewrite/subject.h"

#include <llvm/ADT/StringSet.h>

namespace warplint {

/// Gathers what speaks against an edit, as far as no run of the kernels can see it.
///
/// What a run shows of this build holds for another only if the text that it rests on means the
/// same there. The `restOn` functions look for left-out code that could change that.
class Proof {
public:
  explicit Proof(Subject &subject) : subject(subject) {}

  /// The part of this proof for the text of `other`, which may be its own subject.
  Proof &in(Subject &other);

  /// The edit would break the program, or cannot be made. Of several reasons the first is kept.
  void refuse(clang::SourceLocation where, const llvm::Twine &why);
  /// The edit may break the program.
  void markUnsafe(clang::SourceLocation where, const llvm::Twine &why);
  bool isRefused() const { return whole().refusal.has_value(); }

  /// On the values that go into `statement`.
  void restOn(const clang::Stmt &statement);
  /// On the type and the values of `decl`.
  void restOn(const clang::NamedDecl &decl);
  /// On the branches and jumps that decide whether `place` is reached.
  void restOnWayTo(const clang::Stmt &place, const Code &code);
  /// On the macros in `text` having no other definitions.
  void restOnMacrosIn(clang::SourceRange text);
  /// On there being no uses of `decl` but those in the tree.
  void restOnAllUses(const clang::NamedDecl &decl);
  /// The same for a macro.
  void restOnNoUseOf(llvm::StringRef macro);
  /// On the macros that take `token` in an argument neither quoting nor pasting it.
  void restOnPlainArgument(clang::SourceLocation token);
  /// On the launches of `kernel` that are seen being all, and on their blocks and maybe grids.
  void restOnLaunches(const clang::FunctionDecl &kernel, bool withGrids = true);
  /// On left-out code in `code` having no word that `matters`.
  void restOnNoWord(const Code &code, llvm::function_ref<bool(llvm::StringRef)> matters);

  Subject &subject;
  std::optional<Note> refusal;
  /// See `Fix::unsafe`.
  std::string unsafe;
  /// See `Rewrite::restsOnLaunches`.
  bool needsAllLaunches = false;

private:
  Proof &whole() { return parent ? *parent : *this; }
  const Proof &whole() const { return parent ? *parent : *this; }
  void restOnDefinition(llvm::StringRef name);
  void restOnVariable(const clang::VarDecl &variable);
  void restOnChange(const clang::Expr &use, const clang::VarDecl &variable);

  /// Of a part, the proof that keeps what it finds.
  Proof *parent = nullptr;
  std::map<const Subject *, std::unique_ptr<Proof>> parts;
  llvm::DenseSet<const void *> visited;
  llvm::StringSet<> macros;
};

} // namespace warplint
