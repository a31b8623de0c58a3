#include "cli/jobs/includes.h"

#include "support/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

/// What follows the `#` of a directive; empty for any other line.
llvm::StringRef directiveIn(llvm::StringRef line) {
  line.consume_front("\xEF\xBB\xBF");
  line = line.ltrim();
  return line.consume_front("#") ? line.trim() : "";
}

/// Follows the nesting of `#if` through a file's lines.
class Conditionals {
public:
  void see(llvm::StringRef line) {
    llvm::StringRef directive = directiveIn(line);
    if (directive.empty())
      return;
    auto [word, rest] = llvm::getToken(directive);
    llvm::StringRef macro = llvm::getToken(rest).first;
    // An include guard, or a default: `#ifndef X`, and at once `#define X`.
    if (word == "define" && depth == 1 && !tested.empty() && macro == tested)
      --depth;
    tested = word == "ifndef" ? macro : "";
    if (word.starts_with("if"))
      ++depth;
    else if (word.starts_with("endif") && depth > 0)
      --depth;
  }
  bool isInOne() const { return depth > 0; }

private:
  unsigned depth = 0;
  llvm::StringRef tested;
};

} // namespace

IncludePath::IncludePath(llvm::ArrayRef<std::string> flags, const std::string &directory)
    : directory(directory) {
  for (auto [number, flag] : llvm::enumerate(flags))
    for (llvm::StringRef option : {"-I", "-iquote", "-isystem", "-include"})
      if (llvm::StringRef value = flag; value.consume_front(option)) {
        if (value.empty() && number + 1 < flags.size())
          value = flags[number + 1];
        if (option == "-include")
          forced.push_back(value.str());
        else
          folders.push_back(absolutePath(value, directory));
      }
}

const std::vector<std::string> &IncludeScanner::includesOf(const std::string &file) {
  auto [entry, isNew] = includes.try_emplace(file);
  if (!isNew)
    return entry->second;
  Conditionals conditionals;
  for (llvm::StringRef line : llvm::split(sources.contents(file), '\n')) {
    if (skipsConditionals)
      conditionals.see(line);
    if (std::optional<llvm::StringRef> name = includedName(line); name && !conditionals.isInOne())
      entry->second.push_back(name->str());
  }
  return entry->second;
}

void IncludeScanner::scan(const std::string &file, const IncludePath &path, Closure &closure) {
  std::set<std::string> seen{realPath(file)};
  std::vector<std::string> waiting{file};
  auto follow = [&](const std::string &name, llvm::StringRef from) {
    std::array own{from.str()};
    for (const std::string &folder : llvm::concat<const std::string>(own, path.folders))
      if (std::string found = absolutePath(name, folder); llvm::sys::fs::is_regular_file(found)) {
        if (seen.insert(realPath(found)).second)
          waiting.push_back(found);
        return;
      }
    closure.missing.insert(name);
  };
  for (const std::string &name : path.forced)
    follow(name, path.directory);
  while (!waiting.empty()) {
    std::string includer = std::move(waiting.back());
    waiting.pop_back();
    for (const std::string &name : includesOf(includer))
      if (name.empty())
        closure.unclear.insert(realPath(includer));
      else
        follow(name, llvm::sys::path::parent_path(includer));
  }
  closure.files.merge(seen);
}

std::optional<llvm::StringRef> includedName(llvm::StringRef line) {
  if (!directiveIn(line).starts_with("include"))
    return std::nullopt;
  line = line.drop_until([](char c) { return c == '"' || c == '<'; }).substr(1);
  return line.take_until([](char c) { return c == '"' || c == '>'; });
}

} // namespace warplint
