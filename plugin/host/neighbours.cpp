#include "plugin/host/neighbours.h"

#include "plugin/parse/parse.h"
#include "project/database/other_files.h"
#include "support/inputs.h"
#include "support/words.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/CharInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;

namespace warplint::host {
namespace {

/// Each takes about a second.
constexpr size_t maxParses = 6;

/// Whether parameters follow, and then a body or a constructor's initialisers.
bool startsDefinition(StringRef text) {
  constexpr size_t longestParameters = 4096;
  text = text.ltrim().take_front(longestParameters);
  if (!text.consume_front("("))
    return false;
  for (unsigned depth = 1; depth > 0 && !text.empty(); text = text.drop_front())
    depth += (text[0] == '(') - (text[0] == ')');
  text = text.drop_while([](char c) { return isInWord(c) || isWhitespace(c); });
  return text.starts_with("->") || (!text.empty() && StringRef("{:/").contains(text[0]));
}

bool seemsToDefine(StringRef text, StringRef function) {
  for (size_t at = 0; (at = findWord(text, function, at)) != StringRef::npos; ++at)
    if (startsDefinition(text.substr(at + function.size())))
      return true;
  return false;
}

/// Whether one of `kernels` is named before a `<<<`, in the same statement.
bool seemsToLaunch(StringRef text, const llvm::StringSet<> &kernels) {
  for (size_t at = 0; (at = text.find("<<<")) != StringRef::npos; text = text.substr(at + 3))
    for (StringRef rest = text.slice(text.take_front(at).find_last_of(";{}") + 1, at);
         !(rest = rest.drop_until(isInWord)).empty(); rest = rest.drop_while(isInWord))
      if (kernels.contains(rest.take_while(isInWord)))
        return true;
  return false;
}

/// The headers that declare one of `kernels`, or have a launch.
std::set<FileID> headersFor(ArrayRef<const FunctionDecl *> kernels, const Part &part) {
  const SourceManager &sources = part.ast.getSourceManager();
  std::set<FileID> headers;
  auto add = [&](SourceLocation at) { headers.insert(sources.getFileID(sources.getFileLoc(at))); };
  for (const FunctionDecl *kernel : kernels) {
    const FunctionDecl *pattern = kernel->getTemplateInstantiationPattern();
    for (const FunctionDecl *declaration : (pattern ? pattern : kernel)->redecls())
      add(declaration->getLocation());
  }
  for (const Survey::LaunchCall &site : part.survey.sites)
    add(site.call->getBeginLoc());
  headers.erase(sources.getMainFileID());
  return headers;
}

} // namespace

StringRef wordFor(const NamedDecl &declaration) {
  const auto *constructor = dyn_cast<CXXConstructorDecl>(&declaration);
  const NamedDecl &named = constructor ? *constructor->getParent() : declaration;
  return named.getIdentifier() ? named.getName() : "";
}

llvm::SmallVector<const FunctionDecl *> sharedKernels(const Part &part) {
  llvm::SmallVector<const FunctionDecl *> kernels;
  for (const NamedDecl *definition : part.survey.definitions)
    if (const auto *kernel = dyn_cast<FunctionDecl>(definition);
        kernel && kernel->hasAttr<CUDAGlobalAttr>() && kernel->isExternallyVisible() &&
        kernel->getTemplateSpecializationKind() != TSK_ImplicitInstantiation)
      kernels.push_back(kernel->getCanonicalDecl());
  return kernels;
}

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

Neighbours::Files Neighbours::where(llvm::function_ref<bool(StringRef)> holds) {
  Files files;
  for (size_t file = 0; file < texts.size(); ++file)
    if (!tried.contains(file) && holds(textOf(file)) &&
        !(parts[0]->survey.main && seemsToDefine(textOf(file), "main")))
      files.insert(file);
  return files;
}

Neighbours::Files Neighbours::naming(StringRef word) {
  return word.empty() ? Files() : where([&](StringRef text) { return hasWord(text, word); });
}

Neighbours::Files Neighbours::defining(StringRef function) {
  Files files = naming(function);
  std::erase_if(files, [&](size_t file) { return !seemsToDefine(textOf(file), function); });
  return files;
}

Neighbours::Files Neighbours::launching() {
  llvm::SmallVector<const FunctionDecl *> kernels = sharedKernels(*parts[0]);
  if (texts.empty() || kernels.empty())
    return {};
  llvm::StringSet<> words(llvm::from_range,
                          llvm::map_range(kernels, [](auto *it) { return wordFor(*it); }));
  Files files = where([&](StringRef text) { return seemsToLaunch(text, words); });
  const SourceManager &sources = unit.ast.getSourceManager();
  for (FileID header : headersFor(kernels, *parts[0]))
    if (OptionalFileEntryRef entry = sources.getFileEntryRefForID(header);
        entry && seemsToLaunch(sources.getBufferData(header), words))
      files.merge(naming(llvm::sys::path::filename(entry->getName())));
  return files;
}

bool Neighbours::hasMain() {
  return llvm::any_of(llvm::seq(texts.size()),
                      [&](size_t file) { return seemsToDefine(textOf(file), "main"); });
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
        units.push_back(&other);
        with(files, use);
        units.pop_back();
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
