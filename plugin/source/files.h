#pragma once

#include "analysis/report/location.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/StringMap.h>

namespace clang {
class LangOptions;
class SourceManager;
} // namespace clang

namespace warplint {

/// Translates between Clang's locations and ours.
class SourceFiles {
public:
  SourceFiles(const clang::SourceManager &sources, const clang::LangOptions &language)
      : sources(sources), language(language) {}

  /// The tokens of `range`, or the macro use they come from, with the file named as in line tables.
  Location locate(clang::SourceRange range) const;
  Location locate(clang::CharSourceRange range) const;

  /// The start of `location`, whose file may be named in any way. Invalid if it was not parsed.
  clang::SourceLocation find(const Location &location);

  /// The characters of `location`; an empty range for a point.
  clang::CharSourceRange findRange(const Location &location);

  /// Notes the file that `location` lies in. That spares a search, and tells a file that is
  /// included twice, or calls itself a system header, by the part that matters.
  void remember(clang::SourceLocation location);

  bool isSystemFile(llvm::StringRef name);

  /// What line tables call the user's file at `path`. None for a system header, or a file that was
  /// not parsed.
  std::optional<std::string> userFile(llvm::StringRef path);

  /// The absolute paths of all files that were read.
  std::vector<std::string> allFiles();

  /// The absolute path of the file called `name`, without dots.
  const std::string &absolute(llvm::StringRef name);

  /// Whether the compile reads the preprocessor's output, as under -save-temps. That is one file
  /// without comments, whose line markers name the sources.
  bool isPreprocessed() const;

  /// The absolute path of the translation unit.
  std::string mainFile();

private:
  struct File {
    clang::FileID id;
    bool isSystem = false;
  };

  const File &file(llvm::StringRef name);

  const clang::SourceManager &sources;
  const clang::LangOptions &language;
  llvm::StringMap<File> files;
  llvm::StringMap<std::string> paths;
};

} // namespace warplint
