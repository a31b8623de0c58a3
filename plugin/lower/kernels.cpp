#include "plugin/lower/kernels.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallPtrSet.h>

using namespace clang;

namespace warplint {
namespace {

class FunctionFinder {
public:
  explicit FunctionFinder(const SourceManager &sources) : sources(sources) {}

  void visitMembers(const DeclContext &context) {
    for (const Decl *decl : context.decls())
      if (decl->getLocation().isValid() && !sources.isInSystemHeader(decl->getLocation()))
        visit(*decl);
  }

  UserFunctions found;

private:
  void visit(const Decl &decl) {
    if (const auto *function = dyn_cast<FunctionDecl>(&decl)) {
      visitFunction(*function);
    } else if (const auto *functions = dyn_cast<FunctionTemplateDecl>(&decl)) {
      visitTemplate(*functions);
    } else if (const auto *classes = dyn_cast<ClassTemplateDecl>(&decl)) {
      visitMembers(*classes->getTemplatedDecl());
      if (classes->isThisDeclarationADefinition())
        for (const auto *instance : classes->specializations())
          if (isTemplateInstantiation(instance->getSpecializationKind()))
            visitMembers(*instance);
    } else if (const auto *befriended = dyn_cast<FriendDecl>(&decl)) {
      if (befriended->getFriendDecl() != nullptr)
        visit(*befriended->getFriendDecl());
    } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl>(decl)) {
      visitMembers(*cast<DeclContext>(&decl));
    }
  }

  void visitFunction(const FunctionDecl &function) {
    if (!function.hasAttr<CUDAGlobalAttr>())
      found.others.push_back(&function);
    else if (!function.isTemplated() &&
             (function.doesThisDeclarationHaveABody() || function.isInvalidDecl()))
      add(function);
  }

  void visitTemplate(const FunctionTemplateDecl &functions) {
    const FunctionDecl &pattern = *functions.getTemplatedDecl();
    if (!pattern.hasAttr<CUDAGlobalAttr>()) {
      found.others.push_back(&pattern);
      return;
    }
    if (!pattern.doesThisDeclarationHaveABody() && !functions.getInstantiatedFromMemberTemplate())
      return;
    bool instantiated = false;
    for (const FunctionDecl *instance : functions.specializations()) {
      const FunctionDecl *definition = instance->getDefinition();
      if (definition == nullptr && instance->isInvalidDecl() && instance->isUsed())
        definition = instance;
      if (definition != nullptr && definition->isTemplateInstantiation()) {
        add(*definition);
        instantiated = true;
      }
    }
    if (!instantiated && pattern.doesThisDeclarationHaveABody())
      add(pattern);
  }

  void add(const FunctionDecl &kernel) {
    if (seen.insert(&kernel).second)
      found.kernels.push_back(&kernel);
  }

  const SourceManager &sources;
  llvm::SmallPtrSet<const FunctionDecl *, 32> seen;
};

} // namespace

UserFunctions findFunctions(ASTContext &ast) {
  FunctionFinder finder(ast.getSourceManager());
  finder.visitMembers(*ast.getTranslationUnitDecl());
  return std::move(finder.found);
}

std::string kernelName(const FunctionDecl &kernel) {
  PrintingPolicy policy = kernel.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.AnonymousTagLocations = false;
  std::string name;
  llvm::raw_string_ostream out(name);
  kernel.getNameForDiagnostic(out, policy, /*Qualified=*/true);
  return name;
}

} // namespace warplint
