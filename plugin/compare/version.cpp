#include "plugin/compare/version.h"

#include "plugin/examine/gather.h"
#include "plugin/lower/reach.h"
#include "support/paths.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/IR/DebugInfo.h>

using namespace clang;

namespace warplint {
namespace {

std::string textOf(const FunctionDecl &kernel, const ASTContext &ast) {
  const SourceManager &sources = ast.getSourceManager();
  std::string text;
  for (const Decl *definition : Reach().from(kernel))
    if (!sources.isInSystemHeader(definition->getLocation()))
      text += Lexer::getSourceText(sources.getExpansionRange(definition->getSourceRange()), sources,
                                   ast.getLangOpts());
  return text;
}

void noteFiles(Version &version, SourceFiles &files) {
  llvm::DebugInfoFinder finder;
  finder.processModule(*version.module);
  llvm::StringSet<> names;
  for (const llvm::DISubprogram *function : finder.subprograms())
    names.insert(function->getFilename());
  for (const llvm::DIScope *scope : finder.scopes())
    names.insert(scope->getFilename());
  for (llvm::StringRef name : names.keys())
    if (files.isSystemFile(name))
      version.systemFiles.insert(name);
    else if (!name.empty())
      version.userFiles[realPath(files.absolute(name))] = name;
}

} // namespace

std::string Version::absolute(llvm::StringRef name) const {
  return name.empty() ? "" : absolutePath(name, directory);
}

const Version::Kernel *Version::find(llvm::StringRef symbol) const {
  auto found = llvm::find_if(kernels, [&](const Kernel &it) { return it.info.symbol == symbol; });
  return found == kernels.end() ? nullptr : &*found;
}

Version versionOf(const Unit &unit, const Settings &settings, KernelFilter needsCode) {
  SourceFiles files(unit.ast.getSourceManager(), unit.ast.getLangOpts());
  Gathered gathered = gather(unit, settings, files, needsCode);
  Version version{.context = std::move(gathered.lowered.context),
                  .module = std::move(gathered.lowered.module),
                  .problems = std::move(gathered.compileProblems),
                  .inputs = files.allFiles(),
                  .directory = files.absolute(".")};
  llvm::append_range(version.problems, gathered.badSettings);
  for (Problem &problem : version.problems)
    problem.location.file = version.absolute(problem.location.file);
  std::vector<KernelFunction> possible(gathered.hostLaunches.size());
  if (Settings anyArguments = settings; std::exchange(anyArguments.argv, std::nullopt))
    introduceKernels(unit, anyArguments, gathered.selection, files, possible);
  for (auto [decl, lowered, launches, any] : llvm::zip(
           gathered.selection.kernels, gathered.lowered.kernels, gathered.hostLaunches, possible)) {
    Version::Kernel kernel{std::move(lowered), launches,
                           settings.argv ? std::move(any.launches) : launches};
    kernel.info.location.file = version.absolute(kernel.info.location.file);
    if (!kernel.info.skipped.empty())
      kernel.text = textOf(*decl, unit.ast);
    version.kernels.push_back(std::move(kernel));
  }
  noteFiles(version, files);
  return version;
}

llvm::Expected<Version> versionOf(const Parse &parse, const Settings &settings,
                                  KernelFilter needsCode) {
  std::optional<Version> version;
  Outcome outcome = withUnit(parse, settings, [&](const Unit &unit) {
    version.emplace(versionOf(unit, settings, needsCode));
    return Outcome();
  });
  if (!version)
    return llvm::createStringError(outcome.problems.front().message);
  return std::move(*version);
}

} // namespace warplint
