#include "project/compile/edited_tree.h"

#include "project/flags/nvcc_words.h"
#include "support/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <set>

namespace warplint {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

constexpr llvm::StringLiteral treeName = "/warplint-edited";

/// A mirror of such a folder would come before the C++ library's, and break its `#include_next`.
bool belongsToSystem(llvm::StringRef path, const Source &source) {
  return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/") ||
         (!source.toolkit.empty() && (path.starts_with(source.toolkit + "/include/") ||
                                      path.starts_with(source.toolkit + "/targets/")));
}

/// Whole folders are linked, as the compiler may include files that Clang did not.
std::error_code linkEntries(const std::string &folder, const std::string &root) {
  std::error_code unreadable;
  for (fs::directory_iterator entry(folder, unreadable, /*follow_symlinks=*/false), end;
       !unreadable && entry != end; entry.increment(unreadable))
    if (std::error_code error = fs::create_link(entry->path(), root + entry->path());
        error && error != std::errc::file_exists)
      return error;
  return {};
}

std::error_code writeTree(const Source &source, llvm::ArrayRef<std::string> inputs,
                          const std::string &root) {
  std::map<std::string, llvm::StringRef> byRealPath, texts;
  for (const auto &[path, text] : source.contents)
    byRealPath[realPath(path)] = texts[path] = text;
  std::set<std::string> folders{parent_path(source.file).str()};
  for (const std::string &input : inputs) {
    if (belongsToSystem(input, source))
      continue;
    folders.insert(parent_path(input).str());
    if (auto edited = byRealPath.find(realPath(input)); edited != byRealPath.end())
      texts[input] = edited->second;
  }
  for (const auto &[path, text] : texts)
    folders.insert(parent_path(path).str());

  // Links come last, so that nothing is written through one.
  for (const std::string &folder : folders)
    if (std::error_code error = fs::create_directories(root + folder))
      return error;
  for (const auto &[path, text] : texts) {
    std::error_code error;
    llvm::raw_fd_ostream out(root + path, error);
    if (error)
      return error;
    (out << text).flush();
    error = out.error();
    out.clear_error();
    if (error)
      return error;
  }
  for (const std::string &folder : folders)
    if (std::error_code error = linkEntries(folder, root))
      return error;
  return {};
}

} // namespace

llvm::Expected<Source> writeEditedTree(const Source &source, llvm::ArrayRef<std::string> inputs,
                                       const std::string &folder) {
  std::string root = folder + treeName.str();
  if (std::error_code error = writeTree(source, inputs, root))
    return llvm::createStringError("cannot write the edited files: " + error.message());

  Source mirrored = source;
  mirrored.contents.clear();
  mirrored.file = root + source.file;
  std::vector<std::string> flags, arguments;
  for (auto [number, flag] : llvm::enumerate(source.flags)) {
    llvm::StringRef named = flag;
    if (flag == "-I" && number + 1 < source.flags.size())
      named = source.flags[number + 1];
    else if (!named.consume_front("-I"))
      continue;
    if (std::string mirror = root + absolutePath(named, source.directory);
        fs::is_directory(mirror)) {
      llvm::append_values(flags, "-I", mirror);
      llvm::append_values(arguments, "-I", source.isClangCommand ? mirror : asListItem(mirror));
    }
  }
  // The value of `-include` is the only other way to a file.
  for (std::vector<std::string> *words : {&mirrored.flags, &mirrored.deviceArguments})
    for (std::string &word : *words)
      if (std::string path = absolutePath(word, source.directory);
          llvm::is_contained(inputs, path) && fs::is_regular_file(root + path))
        word = root + path;
  mirrored.flags.insert(mirrored.flags.begin(), flags.begin(), flags.end());
  mirrored.deviceArguments.insert(mirrored.deviceArguments.begin(), arguments.begin(),
                                  arguments.end());
  return mirrored;
}

llvm::StringRef originalPath(llvm::StringRef path) {
  return path.contains(treeName) ? path.split(treeName).second : path;
}

std::string withoutTree(std::string message, const std::string &folder) {
  std::string root = folder + treeName.str();
  for (size_t at = 0; (at = message.find(root, at)) != std::string::npos;)
    message.erase(at, root.size());
  return message;
}

llvm::Expected<std::string> withOriginalPaths(llvm::StringRef disassembly, const Source &source) {
  for (const auto &[path, text] : source.contents)
    if (disassembly.contains('"' + path + '"'))
      return llvm::createStringError("the compiler read '" + path + "' without its changes");
  std::string restored;
  for (size_t at = 0; (at = disassembly.find(treeName)) != llvm::StringRef::npos;) {
    restored += disassembly.take_front(disassembly.take_front(at).rfind('"') + 1);
    disassembly = disassembly.drop_front(at + treeName.size());
  }
  return restored.append(disassembly);
}

} // namespace warplint
