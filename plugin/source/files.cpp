#include "plugin/source/files.h"

#include "support/paths.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

using namespace clang;

namespace warplint {

Location SourceFiles::locate(SourceRange range) const {
  return locate(CharSourceRange::getTokenRange(range));
}

Location SourceFiles::locate(CharSourceRange range) const {
  if (range.isInvalid())
    return {};
  CharSourceRange characters =
      Lexer::getAsCharRange(sources.getExpansionRange(range), sources, language);
  PresumedLoc begin = sources.getPresumedLoc(sources.getExpansionLoc(range.getBegin()));
  if (begin.isInvalid())
    return {};
  Location location{begin.getFilename(), begin.getLine(), begin.getColumn()};
  PresumedLoc end = sources.getPresumedLoc(characters.getEnd());
  if (end.isValid() && end.getFileID() == begin.getFileID()) {
    location.endLine = end.getLine();
    location.endColumn = end.getColumn();
  }
  return location;
}

SourceLocation SourceFiles::find(const Location &location) {
  FileID id = file(location.file).id;
  if (id.isInvalid() || location.line == 0)
    return {};
  SourceLocation found = sources.translateLineCol(id, location.line, std::max(location.column, 1U));
  // After a #line directive, the number says nothing of where the text is.
  return sources.getPresumedLineNumber(found) == location.line ? found : SourceLocation();
}

CharSourceRange SourceFiles::findRange(const Location &location) {
  SourceLocation begin = find(location);
  SourceLocation end = find({location.file, location.endLine, location.endColumn});
  return CharSourceRange::getCharRange(begin, end.isValid() ? end : begin);
}

void SourceFiles::remember(SourceLocation location) {
  location = sources.getExpansionLoc(location);
  PresumedLoc presumed = sources.getPresumedLoc(location);
  if (presumed.isValid())
    files.try_emplace(presumed.getFilename(),
                      File{presumed.getFileID(), sources.isInSystemHeader(location)});
}

bool SourceFiles::isSystemFile(llvm::StringRef name) { return file(name).isSystem; }

std::optional<std::string> SourceFiles::userFile(llvm::StringRef path) {
  const File &found = file(path);
  if (found.id.isInvalid() || found.isSystem)
    return std::nullopt;
  // A name that only a #line directive gives stays as it is.
  OptionalFileEntryRef entry = sources.getFileEntryRefForID(found.id);
  return (entry && entry == sources.getFileManager().getOptionalFileRef(path) ? entry->getName()
                                                                              : path)
      .str();
}

std::vector<std::string> SourceFiles::allFiles() {
  std::vector<std::string> all;
  for (auto it = sources.fileinfo_begin(); it != sources.fileinfo_end(); ++it)
    all.push_back(absolute(it->first.getName()));
  return all;
}

const std::string &SourceFiles::absolute(llvm::StringRef name) {
  auto [entry, isNew] = paths.try_emplace(name);
  if (isNew && !name.empty()) {
    llvm::SmallString<128> path(name);
    sources.getFileManager().makeAbsolutePath(path);
    entry->second = absolutePath(path);
    if (auto known = files.find(name); known != files.end())
      files.try_emplace(entry->second, File(known->second));
  }
  return entry->second;
}

bool SourceFiles::isPreprocessed() const {
  return sources.getBufferData(sources.getMainFileID()).starts_with("# 1 \"");
}

std::string SourceFiles::mainFile() {
  if (isPreprocessed())
    return absolute(locate(sources.getLocForEndOfFile(sources.getMainFileID())).file);
  OptionalFileEntryRef entry = sources.getFileEntryRefForID(sources.getMainFileID());
  return entry ? absolute(entry->getName()) : "";
}

const SourceFiles::File &SourceFiles::file(llvm::StringRef name) {
  auto [entry, isNew] = files.try_emplace(name);
  if (!isNew || name.empty())
    return entry->second;
  if (OptionalFileEntryRef found = sources.getFileManager().getOptionalFileRef(name))
    if (FileID id = sources.translateFile(*found); id.isValid())
      entry->second = {id, sources.isInSystemHeader(sources.getLocForEndOfFile(id))};
  return entry->second;
}

} // namespace warplint
