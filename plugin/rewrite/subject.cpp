#include "plugin/rewrite/subject.h"

#include "plugin/lower/library_kernels.h"
#include "plugin/rewrite/mentions.h"
#include "project/settings.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

class DefinitionFinder : public ConstDynamicRecursiveASTVisitor {
public:
  DefinitionFinder() {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  bool TraverseDecl(const Decl *decl) override {
    return (decl && decl->getLocation().isValid() && isSystem(*decl)) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(decl);
  }

  bool VisitFunctionDecl(const FunctionDecl *function) override {
    if (function->doesThisDeclarationHaveABody() && function->getBody() && !function->isTemplated())
      found.insert(function);
    return true;
  }

  bool VisitVarDecl(const VarDecl *variable) override {
    if (variable->isFileVarDecl() && variable->getInit() && !variable->isTemplated())
      found.insert(variable);
    return true;
  }

  llvm::SetVector<const Decl *> found;
};

std::vector<const Decl *> userDefinitions(const ASTContext &ast) {
  DefinitionFinder finder;
  finder.TraverseDecl(ast.getTranslationUnitDecl());
  return {finder.found.begin(), finder.found.end()};
}

std::vector<const FunctionDecl *> allKernels(ASTContext &ast) {
  UserFunctions functions = findFunctions(ast);
  llvm::SetVector<const FunctionDecl *> kernels(llvm::from_range, functions.kernels);
  for (const auto &[kernel, use] : findLibraryKernels(functions))
    kernels.insert(kernel);
  kernels.remove_if([](const FunctionDecl *kernel) {
    return kernel->isTemplated() || kernel->isInvalidDecl() || !kernel->getBody();
  });
  return {kernels.begin(), kernels.end()};
}

bool definesMain(ASTContext &ast) {
  return llvm::any_of(ast.getTranslationUnitDecl()->lookup(&ast.Idents.get("main")),
                      [](const NamedDecl *decl) { return decl->hasBody(); });
}

bool isAt(const Launch &launch, const Expr &site, const SourceManager &sources) {
  PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(site.getBeginLoc()));
  return place.isValid() &&
         launch.location == Location{place.getFilename(), place.getLine(), place.getColumn()};
}

std::string symbolOf(const FunctionDecl &kernel) {
  return ASTNameGenerator(kernel.getASTContext()).getName(&kernel);
}

} // namespace

bool LaunchSite::makes(const Launch &launch) const {
  return isAt(launch, *call, subject->ast.getSourceManager());
}

Subject::Subject(const Unit &unit, const Parse &parse)
    : unit(unit), ast(unit.ast), files(ast.getSourceManager(), ast.getLangOpts()),
      kernels(allKernels(ast)), hasMain(definesMain(ast)), program(userDefinitions(ast), !hasMain),
      leftOut(unit, parse, program) {}

const Code &Subject::codeOf(const FunctionDecl &kernel) {
  auto found = codes.find(&kernel);
  if (found == codes.end())
    found = codes
                .try_emplace(&kernel, reach.from(kernel).getArrayRef(),
                             !hasMain && ast.getLangOpts().GPURelocatableDeviceCode)
                .first;
  return found->second;
}

FormReader &Subject::readerOf(const FunctionDecl &kernel) {
  return readers.try_emplace(&kernel, ast, codeOf(kernel)).first->second;
}

const Mentions &Subject::mentionsOf(const FunctionDecl &kernel) {
  auto [entry, isNew] = mentions.try_emplace(&kernel);
  if (isNew)
    entry->second = findMentions(kernel, *this);
  return entry->second;
}

const LaunchesByKernel &Subject::allLaunches() {
  if (!launches)
    launches = findLaunches(unit, Settings());
  return *launches;
}

std::vector<Launch> Subject::launchesOf(const FunctionDecl &kernel) {
  std::vector<Launch> all = allLaunches().lookup(kernel.getCanonicalDecl());
  for (Subject *launcher : launchers)
    if (const FunctionDecl *declaration = launcher->declarationOf(kernel))
      llvm::append_range(all, launcher->allLaunches().lookup(declaration));
  const Mentions &seen = mentionsOf(kernel);
  bool isComplete = !all.empty();
  for (const LaunchSite &site : seen.launches)
    isComplete &= !declaresSameEntity(site.kernel, &kernel) ||
                  llvm::any_of(all, [&](const Launch &it) { return site.makes(it); });
  for (const CallExpr *site : seen.indirectLaunches)
    isComplete &= llvm::any_of(allLaunches(), [&](const auto &any) {
      return llvm::any_of(
          any.second, [&](const Launch &it) { return isAt(it, *site, ast.getSourceManager()); });
    });
  if (!isComplete)
    all.emplace_back();
  return all;
}

const FunctionDecl *Subject::declarationOf(const FunctionDecl &kernel) {
  if (!declaredKernels) {
    declaredKernels.emplace();
    for (const Decl *definition : program.definitions)
      forEachStatement(*definition, [&](const Stmt &part) {
        const auto *name = dyn_cast<DeclRefExpr>(&part);
        const auto *used = name ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
        if (used && used->hasAttr<CUDAGlobalAttr>() && !used->hasBody() && !used->isTemplated() &&
            !used->isInvalidDecl())
          declaredKernels->try_emplace(symbolOf(*used), used->getCanonicalDecl());
      });
  }
  return kernel.isExternallyVisible() ? declaredKernels->lookup(symbolOf(kernel)) : nullptr;
}

bool Subject::isLinkable(const FunctionDecl &kernel) const {
  return (!hasMain || !launchers.empty()) && llvm::any_of(kernels, [&](const FunctionDecl *it) {
           return isSameText(*it, kernel) && it->isExternallyVisible() &&
                  it->getTemplateSpecializationKind() != TSK_ImplicitInstantiation;
         });
}

bool isSameText(const FunctionDecl &first, const FunctionDecl &second) {
  auto pattern = [](const FunctionDecl &function) {
    const FunctionDecl *from = function.getTemplateInstantiationPattern();
    return (from ? from : &function)->getCanonicalDecl();
  };
  return pattern(first) == pattern(second);
}

} // namespace warplint
