#include "project/compile/dependencies.h"

#include "project/compile/edited_tree.h"
#include "support/inputs.h"
#include "support/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace warplint {
namespace {

using Names = std::set<std::string>;

/// The words after the colon of a rule for Make, where "a\ b" is one, and "$$" stands for "$".
std::vector<std::string> prerequisitesOf(llvm::StringRef rule) {
  std::vector<std::string> words(1);
  for (rule = rule.split(": ").second; !rule.empty(); rule = rule.drop_front()) {
    bool isEscape = rule.starts_with("\\ ") || rule.starts_with("\\#") || rule.starts_with("$$");
    if (isEscape || rule.starts_with("\\\n"))
      rule = rule.drop_front();
    if (!isEscape && llvm::isSpace(rule.front()))
      words.emplace_back();
    else
      words.back() += rule.front();
  }
  std::erase(words, "");
  return words;
}

/// Unlike `absolutePath` it keeps "..", so that the path follows a link that changes.
std::string inDirectory(llvm::StringRef path, const Source &source) {
  return path.starts_with("/") ? path.str() : source.directory + "/" + path.str();
}

Names searchedFolders(const Source &source) {
  Names folders;
  for (auto [at, word] : llvm::enumerate(source.flags))
    for (const char *flag : {"-I", "-isystem", "-iquote", "-idirafter"})
      if (llvm::StringRef rest = word; rest.consume_front(flag))
        folders.insert(inDirectory(rest.empty() && at + 1 < source.flags.size()
                                       ? llvm::StringRef(source.flags[at + 1])
                                       : rest,
                                   source));
  for (const char *variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
    if (std::optional<std::string> list = llvm::sys::Process::GetEnv(variable))
      for (llvm::StringRef folder : llvm::split(*list, ':'))
        folders.insert(inDirectory(folder, source));
  return folders;
}

/// Calls `visit` with the name in each `#include` and `__has_include` of `text`, and whether it is
/// in quotes. It also takes those in comments and skipped code, which costs only a look at the
/// disk.
void forEachIncluded(llvm::StringRef text, llvm::function_ref<void(llvm::StringRef, bool)> visit) {
  while (!(text = text.split("include").second).empty()) {
    text.consume_front("_next");
    llvm::StringRef rest = text.ltrim(" \t(");
    bool isQuoted = rest.consume_front("\"");
    if (isQuoted || rest.consume_front("<"))
      visit(rest.take_until([](char c) { return c == '"' || c == '>' || c == '\n' || c == '\0'; }),
            isQuoted);
  }
}

} // namespace

std::optional<Observations> observeCompile(llvm::StringRef rule, const Source &source,
                                           llvm::sys::TimePoint<> start) {
  Names folders = searchedFolders(source), names, places;
  Observations observations;
  bool isSettled = true;
  for (const std::string &word : prerequisitesOf(rule)) {
    std::string path = inDirectory(originalPath(word), source);
    auto file = readInput(path);
    llvm::StringRef text = file ? (*file)->getBuffer() : "";
    observations.insert(hashOf(text) + " " + path);
    isSettled &= file && !hasChangedSince(path, start);
    forEachIncluded(text, [&](llvm::StringRef name, bool isQuoted) {
      names.insert(name.str());
      if (isQuoted)
        places.insert((llvm::sys::path::parent_path(path) + "/" + name).str());
    });
    // A macro or `-include` may have named it.
    for (const std::string &folder : folders)
      if (std::string name = pathBelow(path, folder); name != path && names.insert(name).second)
        for (llvm::StringRef near :
             {llvm::StringRef(source.directory), llvm::sys::path::parent_path(source.file)})
          places.insert((near + "/" + name).str());
  }
  if (!isSettled || observations.empty())
    return std::nullopt;
  for (const std::string &folder : folders)
    for (const std::string &name : names)
      places.insert(name.starts_with("/") ? name : (llvm::Twine(folder) + "/" + name).str());
  for (std::string place : places) {
    // One folder that is missing stands for all below it.
    while (!llvm::sys::fs::exists(llvm::sys::path::parent_path(place)) && place.size() > 1)
      place.resize(llvm::sys::path::parent_path(place).size());
    observations.insert((llvm::sys::fs::exists(place) ? "present " : "absent ") + place);
  }
  return observations;
}

} // namespace warplint
