#pragma once

#include "plugin/host/program.h"
#include "plugin/parse/unit.h"

#include <set>

namespace warplint {
struct Settings;
} // namespace warplint

namespace warplint::host {

/// The word by which a file would name it; empty for an operator.
llvm::StringRef wordFor(const clang::NamedDecl &declaration);

/// The kernels that other files may launch.
llvm::SmallVector<const clang::FunctionDecl *> sharedKernels(const Part &part);

/// The other files of the compilation database. Their words tell which are worth a parse.
class Neighbours {
public:
  /// Places in `OtherFiles::commands`.
  using Files = std::set<size_t>;

  Neighbours(const Unit &unit, const Settings &settings, const Part &own);

  /// The files, not yet parsed, that have the word. If a part has `main` of its own, those with
  /// another are left out.
  Files naming(llvm::StringRef word);
  /// Those of them that seem to define a function of that name.
  Files defining(llvm::StringRef function);
  /// Those that seem to launch one of the unit's `sharedKernels`, or name a header of its that
  /// does.
  Files launching();
  /// Whether some file, parsed or not, seems to define `main`.
  bool hasMain();

  /// Whether `files` are few enough to parse, and all in C++.
  bool mayParse(const Files &files) const;
  /// Calls `use` while `files` are among the parts.
  void with(Files files, llvm::function_ref<void()> use);

  /// The unit's own comes first.
  std::vector<const Part *> parts;
  /// Those of the other parts.
  std::vector<const Unit *> units;
  /// Whether there are files that were not searched, or could not be parsed.
  bool hasGaps = false;

private:
  llvm::StringRef textOf(size_t file);
  Files where(llvm::function_ref<bool(llvm::StringRef text)> holds);

  const Unit &unit;
  const Settings &settings;
  std::vector<std::optional<std::string>> texts;
  Files tried;
};

} // namespace warplint::host
