#include "plugin/host/owners.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>

using namespace clang;

namespace warplint::host {

bool isInstantiated(const Decl &declaration) {
  for (const DeclContext *scope = declaration.getDeclContext(); scope; scope = scope->getParent()) {
    const auto *record = dyn_cast<CXXRecordDecl>(scope);
    const auto *function = dyn_cast<FunctionDecl>(scope);
    if (record ? record->getTemplateSpecializationKind() != TSK_Undeclared
               : function && function->isTemplateInstantiation())
      return true;
  }
  return false;
}

bool runsOnHost(const FunctionDecl &function) {
  return !function.hasAttr<CUDAGlobalAttr>() &&
         (!function.hasAttr<CUDADeviceAttr>() || function.hasAttr<CUDAHostAttr>());
}

bool isElsewhere(const FunctionDecl *function) {
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(function);
  return !function || (method && method->isVirtual()) ||
         (!function->isDefined() && runsOnHost(*function) && !isSystem(*function));
}

} // namespace warplint::host
