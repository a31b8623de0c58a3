#include "plugin/host/program.h"

#include "plugin/host/owners.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>

using namespace clang;

namespace warplint::host {
namespace {

/// Whether each file that uses it has its own copy of the one definition.
bool isRepeated(const NamedDecl &definition) {
  const ASTContext &ast = definition.getASTContext();
  const auto *function = dyn_cast<FunctionDecl>(&definition);
  if (function)
    return function->isInlined() || function->isTemplateInstantiation();
  return ast.GetGVALinkageForVariable(cast<VarDecl>(&definition)) != GVA_StrongExternal;
}

} // namespace

Program::Program(ArrayRef<const Part *> parts)
    : parts(parts), launchers(parts[0]->survey.launchers), referenced(parts[0]->survey.referenced) {
  if (parts.size() == 1)
    return;
  for (const Part *part : parts)
    for (const NamedDecl *definition : part->survey.definitions)
      if (definition->isExternallyVisible())
        if (auto [entry, isNew] = symbols.try_emplace(symbolOf(*definition), definition);
            !isNew && !isRepeated(*definition))
          entry->second = nullptr;

  llvm::DenseMap<const FunctionDecl *, llvm::SmallVector<const FunctionDecl *, 2>> users;
  for (const Part *part : parts) {
    referenced.insert_range(part->survey.referenced);
    for (const auto &[function, callers] : part->survey.users) {
      if (function->hasAttr<CUDAGlobalAttr>()) {
        if (part != parts[0] && ownKernel(*function))
          launchers.insert_range(callers);
      } else if (const FunctionDecl *definition = definitionOf(*function)) {
        llvm::append_range(users[definition], callers);
        referenced.insert(definition);
      }
    }
  }
  for (size_t i = 0; i < launchers.size(); ++i)
    launchers.insert_range(users.lookup(launchers[i]));
}

Program::~Program() = default;

const Part &Program::partOf(const Decl &declaration) const {
  if (parts.size() == 1)
    return *parts[0];
  const ASTContext *ast = &declaration.getASTContext();
  return **llvm::find_if(parts, [&](const Part *part) { return &part->ast == ast; });
}

std::string Program::symbolOf(const NamedDecl &declaration) {
  ASTContext &ast = declaration.getASTContext();
  std::unique_ptr<ASTNameGenerator> &mangler = manglers[&ast];
  if (!mangler)
    mangler = std::make_unique<ASTNameGenerator>(ast);
  return mangler->getName(&declaration);
}

const NamedDecl *Program::resolve(const NamedDecl &declaration) {
  if (parts.size() == 1 || !declaration.isExternallyVisible() || declaration.isInvalidDecl() ||
      declaration.isTemplated())
    return &declaration;
  auto [known, isNew] = resolved.try_emplace(&declaration);
  if (isNew)
    known->second = symbols.try_emplace(symbolOf(declaration), &declaration).first->second;
  return known->second;
}

const FunctionDecl *Program::definitionOf(const FunctionDecl &function) {
  const FunctionDecl *definition = nullptr;
  if (function.hasBody(definition))
    return definition;
  const auto *other =
      isSystem(function) ? nullptr : dyn_cast_or_null<FunctionDecl>(resolve(function));
  return other && other->hasBody(definition) ? definition : nullptr;
}

const VarDecl *Program::linked(const VarDecl &variable) {
  const auto *found = dyn_cast_or_null<VarDecl>(resolve(variable));
  return found ? found->getCanonicalDecl() : nullptr;
}

const FunctionDecl *Program::ownKernel(const FunctionDecl &kernel) {
  const auto *own =
      &partOf(kernel) == parts[0] ? &kernel : dyn_cast_or_null<FunctionDecl>(resolve(kernel));
  return own && &partOf(*own) == parts[0] ? own->getCanonicalDecl() : nullptr;
}

} // namespace warplint::host
