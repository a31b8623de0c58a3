#include "plugin/host/side_differences.h"

#include "plugin/host/owners.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace warplint::host {

void SideDifferences::visit(const Decl &declaration) {
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  const FunctionDecl *function = declaration.getAsFunction();
  if (variable && isa_and_nonnull<ClassTemplateSpecializationDecl>(
                      variable->getType().getNonReferenceType()->getAsCXXRecordDecl()))
    templateUses.emplace_back(variable->getTypeSpecStartLoc(), variable->getTypeSpecEndLoc());
  if (const auto *enumeration = dyn_cast<EnumDecl>(&declaration))
    llvm::append_range(constants, enumeration->enumerators());
  if (variable   ? !variable->isLocalVarDecl() || variable->getType().isConstQualified() ||
                       variable->getType()->isArrayType()
      : function ? function->isConstexpr()
                 : isa<TypeDecl, VarTemplateDecl, TypeAliasTemplateDecl>(declaration))
    constants.push_back(cast<NamedDecl>(&declaration));
}

void SideDifferences::visit(const Stmt &statement) {
  const ValueDecl *used = nullptr;
  if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
    for (const Decl *declaration : declarations->decls())
      visit(*declaration);
  } else if (const auto *name = dyn_cast<DeclRefExpr>(&statement)) {
    used = name->getDecl();
    if (name->hasExplicitTemplateArgs() || name->hasQualifier())
      templateUses.push_back(name->getSourceRange());
  } else if (const auto *member = dyn_cast<MemberExpr>(&statement)) {
    used = member->getMemberDecl();
    if (member->hasExplicitTemplateArgs())
      templateUses.push_back(member->getSourceRange());
  }
  if (const auto *variable = dyn_cast_or_null<VarDecl>(used))
    named.insert(variable->getCanonicalDecl());
}

void SideDifferences::addTo(Survey &survey, const ASTContext &context, HostMacros &macros,
                            ArrayRef<const FunctionDecl *> functions) const {
  const HostText &text = survey.text.emplace(context, macros, constants);
  auto hidesCode = [&](const DeclContext *scope) {
    const auto *function = dyn_cast_or_null<FunctionDecl>(scope);
    return !function || text.hidesCode(function->getSourceRange());
  };
  for (const VarDecl *variable : named)
    if (variable->getIdentifier() && text.mayMention(variable->getName()) &&
        hidesCode(variable->getParentFunctionOrMethod()))
      survey.written.insert(variable);
  survey.usingGlobals.insert_range(llvm::make_filter_range(functions, hidesCode));
  survey.templateArgumentsDiffer =
      llvm::any_of(templateUses, [&](SourceRange use) { return text.differs(use); }) ||
      llvm::any_of(constants, [&](const NamedDecl *declaration) {
        const auto *constant = dyn_cast<EnumConstantDecl>(declaration);
        return constant && isInstantiated(*constant) && constant->getInitExpr() &&
               text.differs(*constant->getInitExpr());
      });
}

} // namespace warplint::host
