#pragma once

#include "cli/formats/source_cache.h"

#include <llvm/ADT/ArrayRef.h>

#include <set>

namespace warplint {

/// Where a compile looks for headers.
struct IncludePath {
  /// `flags` are Clang's, and their paths start from `directory`.
  IncludePath(llvm::ArrayRef<std::string> flags, const std::string &directory);

  /// Absolute.
  std::vector<std::string> folders;
  /// The values of `-include`.
  std::vector<std::string> forced;
  std::string directory;
};

/// The files that a source may read.
struct Closure {
  /// Real paths, with that of the source.
  std::set<std::string> files;
  /// Those of them that include what a macro names, which was not followed.
  std::set<std::string> unclear;
  /// The names that were included and are in none of the folders, as those of the system's headers.
  std::set<std::string> missing;
};

/// Finds what sources include from their text alone, which is far quicker than a parse. Every
/// branch of an `#if` counts, unless it `skipsConditionals`.
class IncludeScanner {
public:
  /// Adds to `closure`.
  void scan(const std::string &file, const IncludePath &path, Closure &closure);

  SourceCache sources;
  /// Passes over all that stands under an `#if`, other than an include guard. Set it before a scan.
  bool skipsConditionals = false;

private:
  const std::vector<std::string> &includesOf(const std::string &file);

  llvm::StringMap<std::vector<std::string>> includes;
};

/// "a/b.h" for the line `#include <a/b.h>`, "" for `#include MACRO`, and none for any other.
std::optional<llvm::StringRef> includedName(llvm::StringRef line);

} // namespace warplint
