#pragma once

#include "plugin/lower/kernels.h"
#include "plugin/lower/reach.h"
#include "plugin/source/files.h"
#include "plugin/validate/candidate.h"

namespace warplint {

/// Tells from their places alone what edits touch. It trusts nothing that a rewrite says.
class EditedText {
public:
  explicit EditedText(const Unit &unit, Launchers launchers = {});

  /// Empty for a file that none of the units has read.
  llvm::StringRef of(const std::string &file);

  /// The identifiers that `edits` write, and that neither their files nor the global scope have.
  std::set<std::string> newNamesIn(llvm::ArrayRef<Edit> edits);

  /// Says in `candidate` which code it edits, and makes its copy. `instances` are all that its
  /// kernel's text is compiled to.
  void locate(Candidate &candidate, llvm::ArrayRef<const clang::FunctionDecl *> instances);

private:
  bool belongsTo(const Edit &edit, const Location &definition);
  bool isInHostCode(const Edit &edit, const Reach::Definitions &reached);
  const llvm::StringSet<> &wordsOf(const std::string &file);

  const Unit &unit;
  std::vector<EditedText> launchers;
  SourceFiles files;
  UserFunctions functions;
  Reach reach;
  std::map<std::string, llvm::StringSet<>> words;
};

/// The declaration that holds the kernel's text: its template's, or its own.
const clang::FunctionDecl *patternOf(const clang::FunctionDecl &kernel);

} // namespace warplint
