#pragma once

#include "plugin/validate/candidate.h"

namespace warplint {

class EditedText;
class Preamble;

/// The same compile, but one that only parses, and writes and prints nothing.
Parse repeatOf(clang::CompilerInstance &compiler);

/// Parses a translation unit again, with edits that exist only in memory.
class Trials {
public:
  /// `unit.compiler` must be set. With enough `candidates`, a preamble pays for itself.
  Trials(const Unit &unit, Launchers launchers, EditedText &text,
         llvm::ArrayRef<Candidate *> candidates);
  ~Trials();

  /// It has every kernel's launches, and the code of those that the edits can change.
  llvm::Expected<Version> run(const Candidate &candidate, const Settings &settings) const;

  /// Fails if the edits bring an error into a launcher.
  llvm::Error checkLaunchers(const Candidate &candidate, const Settings &settings) const;

private:
  /// Lets the parses of launchers, which `parse` leads to, read the edited files.
  llvm::Error overlay(const Candidate &candidate, Parse &parse) const;

  const Unit &unit;
  Launchers launchers;
  EditedText &text;
  Parse plain;
  /// The same with a preamble, if there is one: the unit's own, or `preamble`.
  std::optional<Parse> quick;
  std::unique_ptr<Preamble> preamble;
};

/// Whether `candidate` can change the code of `kernel`, which may be of another parse.
bool mayChangeCode(const Candidate &candidate, const clang::FunctionDecl &kernel);

} // namespace warplint
