#pragma once

#include "plugin/parse/parse.h"

#include <optional>

namespace warplint {

class Preamble;

/// The same compile, but one that only parses, and writes and prints nothing.
Parse repeatOf(clang::CompilerInstance &compiler);

/// Lints a translation unit again, with edits that exist only in memory.
class Trials {
public:
  /// `unit.compiler` must be set. With enough trials `expected`, a preamble pays for itself.
  Trials(const Unit &unit, size_t expected);
  ~Trials();

  llvm::Expected<Outcome> run(llvm::ArrayRef<Edit> edits, const Settings &settings);

private:
  const Unit &unit;
  Parse plain;
  /// The same with a preamble, if there is one: the unit's own, or `preamble`.
  std::optional<Parse> quick;
  std::unique_ptr<Preamble> preamble;
};

} // namespace warplint
