#pragma once

#include "analysis/report/report.h"
#include "plugin/source/files.h"

#include <llvm/ADT/ArrayRef.h>

#include <optional>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace warplint {

/// A repair as edits that keep the program's meaning, but are not yet known to help.
struct Proposal {
  /// "pad each row of 'tile' by 1 element"
  std::string action;
  std::vector<Edit> edits;
  /// See `Fix::unsafe`.
  std::string unsafe;
  /// Whether it can change kernels other than the instantiations of the one it was made for.
  bool affectsAllKernels = false;
};

/// What a proposal is made from.
struct Subject {
  clang::ASTContext &ast;
  SourceFiles &files;
  /// The definition of the kernel with the finding.
  const clang::FunctionDecl &kernel;
  /// The definitions of all kernels.
  llvm::ArrayRef<const clang::FunctionDecl *> kernels;
  /// The launches of `kernel` and of the other instantiations of its template.
  std::vector<Launch> launches;
};

// Each gives nothing where the edit would not be local, or might change what the kernel computes.
std::optional<Proposal> proposePadding(const Subject &subject, const Repair &repair);
std::optional<Proposal> proposeAlignment(const Subject &subject, const Repair &repair);
std::optional<Proposal> proposeSwappedAxes(const Subject &subject);

/// Gathers the edits of a proposal.
class Editor {
public:
  explicit Editor(const Subject &subject) : subject(subject) {}

  /// The text of `tokens`. If a macro hides it, the proposal fails.
  std::string textOf(clang::SourceRange tokens);
  void replace(clang::SourceRange tokens, const std::string &text);
  void insertBefore(clang::SourceLocation token, const std::string &text);
  void fail() { failed = true; }

  /// `proposal` with the edits; nothing if one of them could not be made.
  std::optional<Proposal> finish(Proposal proposal);

private:
  clang::CharSourceRange charactersOf(clang::SourceRange tokens);
  void add(clang::CharSourceRange characters, const std::string &text);

  const Subject &subject;
  std::vector<Edit> edits;
  bool failed = false;
};

/// Whether the two come from the same text: one kernel, or instantiations of one template.
bool isSameText(const clang::FunctionDecl &first, const clang::FunctionDecl &second);

/// "tile" for "ns::f<2>::tile", and "Pair" for "ns::Pair<a::b>".
std::string plainName(llvm::StringRef name);

} // namespace warplint
