#include "plugin/host/neighbours.h"

#include "plugin/parse/parse.h"
#include "project/database/other_files.h"
#include "support/inputs.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;

namespace warplint::host {
namespace {

/// Each takes about a second.
constexpr size_t maxParses = 6;

bool isLetter(char c) { return isAsciiIdentifierContinue(c); }

/// Whether `word` is in `text`, at a place where the text after it satisfies `fits`.
bool hasWord(StringRef text, StringRef word, llvm::function_ref<bool(StringRef)> fits) {
  for (size_t at = 0; (at = text.find(word, at)) != StringRef::npos; at += word.size()) {
    StringRef rest = text.drop_front(at + word.size());
    if ((at == 0 || !isLetter(text[at - 1])) && (rest.empty() || !isLetter(rest[0])) && fits(rest))
      return true;
  }
  return false;
}

/// Whether parameters follow, and then a body or a constructor's initialisers.
bool startsDefinition(StringRef text) {
  constexpr size_t longestParameters = 4096;
  text = text.ltrim().take_front(longestParameters);
  if (!text.consume_front("("))
    return false;
  for (unsigned depth = 1; depth > 0 && !text.empty(); text = text.drop_front())
    depth += (text[0] == '(') - (text[0] == ')');
  text = text.drop_while([](char c) { return isLetter(c) || isWhitespace(c); });
  return text.starts_with("->") || (!text.empty() && StringRef("{:/").contains(text[0]));
}

} // namespace

Neighbours::Neighbours(const Unit &unit, const Settings &settings, const Part &own)
    : parts{&own}, unit(unit), settings(settings) {
  if (settings.otherFiles && unit.compiler)
    texts.resize(settings.otherFiles->commands.size());
  hasGaps = texts.empty() || !settings.otherFiles->isWhole;
}

/// Through the parse's own file system, so that the cache watches what is read.
StringRef Neighbours::textOf(size_t file) {
  if (!texts[file]) {
    auto buffer = unit.compiler->getVirtualFileSystem().getBufferForFile(
        settings.otherFiles->commands[file]->file);
    texts[file] = buffer ? (*buffer)->getBuffer().str() : "";
  }
  return *texts[file];
}

Neighbours::Files Neighbours::naming(StringRef word) {
  Files files;
  for (size_t file = 0; file < texts.size() && !word.empty(); ++file)
    if (!tried.contains(file) && hasWord(textOf(file), word, [](StringRef) { return true; }) &&
        !(parts[0]->survey.main && hasWord(textOf(file), "main", startsDefinition)))
      files.insert(file);
  return files;
}

Neighbours::Files Neighbours::defining(StringRef function) {
  Files files = naming(function);
  std::erase_if(files,
                [&](size_t file) { return !hasWord(textOf(file), function, startsDefinition); });
  return files;
}

bool Neighbours::hasMain() {
  return llvm::any_of(llvm::seq(texts.size()),
                      [&](size_t file) { return hasWord(textOf(file), "main", startsDefinition); });
}

bool Neighbours::mayParse(const Files &files) const {
  return !files.empty() && tried.size() + files.size() <= maxParses &&
         llvm::none_of(files, [&](size_t file) {
           const CompileCommand &command = *settings.otherFiles->commands[file];
           return command.file.ends_with(".c") && !isCuda(command);
         });
}

void Neighbours::with(Files files, llvm::function_ref<void()> use) {
  if (files.empty())
    return use();
  size_t file = files.extract(files.begin()).value();
  tried.insert(file);
  const CompileCommand &command = *settings.otherFiles->commands[file];
  std::vector<std::string> flagFiles;
  std::optional<Source> source;
  {
    InputListener listener([&](const std::string &path) { flagFiles.push_back(path); });
    source = settings.otherFiles->sourceOf(command);
  }
  // The cache and the editor watch what the unit reads.
  for (const std::string &path : flagFiles)
    std::ignore = unit.compiler->getVirtualFileSystem().getBufferForFile(path);
  std::optional<Parse> parse = source ? llvm::expectedToOptional(prepare(*source)) : std::nullopt;
  bool isUsed = false;
  if (parse) {
    parse->files = &unit.compiler->getVirtualFileSystem();
    parse->invocation->getFileSystemOpts().WorkingDir = source->directory;
    withUnit(*parse, settings, [&](const Unit &other) {
      // Without a header, any value may be other than in the build.
      isUsed = llvm::none_of(other.errors, std::mem_fn(&CompileError::hidesCode));
      if (isUsed) {
        HostMacros macros(other.preprocessor, settings, isCuda(command));
        Part part{other.ast, other.preprocessor, survey(other, macros, Handovers())};
        parts.push_back(&part);
        with(files, use);
        parts.pop_back();
      }
      return Outcome();
    });
  }
  if (!isUsed) {
    hasGaps = true;
    with(files, use);
  }
}

} // namespace warplint::host
