#include "plugin/rewrite/code.h"

#include "plugin/lower/reach.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

/// A member operator has its object as the first argument.
unsigned firstArgumentOf(const CallExpr &call) {
  return isa<CXXOperatorCallExpr>(call) && isa_and_nonnull<CXXMethodDecl>(call.getDirectCallee());
}

} // namespace

Code::Code(llvm::ArrayRef<const Decl *> definitions, bool isOpen)
    : definitions(definitions), isOpen(isOpen) {
  for (const Decl *definition : definitions) {
    const SourceManager &sources = definition->getASTContext().getSourceManager();
    if (const auto *function = dyn_cast<FunctionDecl>(definition)) {
      bodies[function->getBody()] = function;
      for (const ParmVarDecl *parameter : function->parameters())
        spelt.insert(sources.getSpellingLoc(parameter->getLocation()));
    }
    forEachStatement(*definition, [&](const Stmt &statement) { add(statement, *definition); });
  }
}

void Code::add(const Stmt &statement, const Decl &definition) {
  const SourceManager &sources = definition.getASTContext().getSourceManager();
  const auto *lambda = dyn_cast<LambdaExpr>(&statement);
  for (const Stmt *child : statement.children())
    if (child && (!lambda || child != lambda->getBody()))
      if (auto [entry, isNew] = parents.try_emplace(child, &statement); entry->second != &statement)
        entry->second = nullptr;

  if (const auto *name = dyn_cast<DeclRefExpr>(&statement)) {
    uses[name->getDecl()->getCanonicalDecl()].push_back(name);
    spelt.insert(sources.getSpellingLoc(name->getLocation()));
  } else if (const auto *member = dyn_cast<MemberExpr>(&statement)) {
    spelt.insert(sources.getSpellingLoc(member->getMemberLoc()));
  } else if (const auto *call = dyn_cast<CallExpr>(&statement)) {
    calls.push_back(call);
  } else if (isa<GotoStmt, IndirectGotoStmt>(statement)) {
    jumping.insert(&definition);
  } else if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
    for (const Decl *decl : declarations->decls()) {
      spelt.insert(sources.getSpellingLoc(decl->getLocation()));
      if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->getInit())
        initialisers[variable->getInit()] = variable;
    }
  }
}

const Stmt *Code::parentOf(const Stmt &statement) const { return parents.lookup(&statement); }

const Stmt *Code::userOf(const Stmt &statement) const {
  const Stmt *user = parentOf(statement);
  return isa_and_nonnull<ParenExpr>(user) ? userOf(*user) : user;
}

const Stmt *Code::userPastCasts(const Stmt &statement) const {
  const Stmt *user = userOf(statement);
  return isa_and_nonnull<CastExpr>(user) ? userPastCasts(*user) : user;
}

const VarDecl *Code::initialisedBy(const Stmt &statement) const {
  return initialisers.lookup(&statement);
}

bool Code::encloses(const Stmt *outer, const Stmt &inner) const {
  for (const Stmt *at = &inner; at; at = parentOf(*at))
    if (at == outer)
      return true;
  return false;
}

const FunctionDecl *Code::functionOf(const Stmt &statement) const {
  const Stmt *root = &statement;
  while (const Stmt *parent = parentOf(*root))
    root = parent;
  return bodies.lookup(root);
}

bool Code::defines(const FunctionDecl &function) const {
  return llvm::any_of(definitions,
                      [&](const Decl *it) { return it->getLocation() == function.getLocation(); });
}

Role Code::roleOf(const Expr &object) const {
  const Stmt *user = userOf(object);
  if (!user)
    return Role::Escape;
  if (object.getType().isConstQualified() || isPlainCapture(object) ||
      isa<UnaryExprOrTypeTraitExpr>(user))
    return Role::Read;
  // Its methods are not all const, though only an assignment changes it.
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(user); isTensorAccessor(object.getType()))
    return call && call->isAssignmentOp() ? Role::Escape : Role::Read;
  if (const auto *cast = dyn_cast<CastExpr>(user)) {
    if (cast->getCastKind() == CK_LValueToRValue || cast->getCastKind() == CK_ToVoid)
      return Role::Read;
    return cast->getCastKind() == CK_NoOp ? roleOf(*cast) : Role::Escape;
  }
  if (const auto *member = dyn_cast<MemberExpr>(user); member && member->isGLValue())
    return roleOf(*member);
  if (const auto *choice = dyn_cast<ConditionalOperator>(user))
    return roleOf(*choice) == Role::Read ? Role::Read : Role::Escape;
  const auto *unary = dyn_cast<UnaryOperator>(user);
  const auto *binary = dyn_cast<BinaryOperator>(user);
  if (unary ? !unary->isIncrementDecrementOp() : !binary || !binary->isAssignmentOp())
    return Role::Escape;
  // `x = 1` and `++x` name `x` again, as in `(x = 1) += 2`.
  if (const auto &result = *cast<Expr>(user);
      result.isGLValue() && !isDiscarded(result) && roleOf(result) != Role::Read)
    return Role::Escape;
  return binary && !binary->isCompoundAssignmentOp() ? Role::Assign : Role::Update;
}

bool Code::isDiscarded(const Expr &value) const {
  const Stmt *user = userOf(value);
  if (const auto *binary = dyn_cast_or_null<BinaryOperator>(user); binary && binary->isCommaOp())
    return binary->getLHS()->IgnoreParens() == &value || isDiscarded(*binary);
  if (isa_and_nonnull<FullExpr, ConditionalOperator>(user))
    return isDiscarded(*cast<Expr>(user));
  return !isa_and_nonnull<Expr, DeclStmt, ReturnStmt>(user);
}

bool Code::isPlainCapture(const Expr &object) const {
  const auto *lambda = dyn_cast_or_null<LambdaExpr>(userOf(object));
  return lambda && llvm::none_of(llvm::zip(lambda->captures(), lambda->capture_inits()),
                                 [&](const auto &each) {
                                   auto [capture, value] = each;
                                   return lambda->isInitCapture(&capture) &&
                                          value->IgnoreParens() == &object;
                                 });
}

llvm::ArrayRef<const DeclRefExpr *> Code::usesOf(const ValueDecl &decl) const {
  auto found = uses.find(decl.getCanonicalDecl());
  if (found == uses.end())
    return {};
  return found->second;
}

bool Code::isUnchanged(const VarDecl &variable) const {
  QualType type = variable.getType();
  return variable.hasLocalStorage() && !type->isReferenceType() && !type.isVolatileQualified() &&
         llvm::all_of(usesOf(variable),
                      [&](const Expr *use) { return roleOf(*use) == Role::Read; });
}

std::optional<std::vector<const Expr *>> Code::argumentsFor(const ParmVarDecl &parameter) const {
  const auto *function = dyn_cast<FunctionDecl>(parameter.getDeclContext());
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(function);
  if (!function || (method && method->isVirtual()) ||
      (isOpen && function->isExternallyVisible() && !function->isInlined() &&
       function->getTemplateSpecializationKind() != TSK_ImplicitInstantiation))
    return std::nullopt;
  for (const DeclRefExpr *use : usesOf(*function)) {
    const auto *call = dyn_cast_or_null<CallExpr>(userPastCasts(*use));
    if (!call || call->getCallee()->IgnoreParenImpCasts() != use)
      return std::nullopt;
  }
  std::vector<const Expr *> arguments;
  for (const CallExpr *call : calls)
    if (declaresSameEntity(call->getDirectCallee(), function))
      arguments.push_back(call->getArg(firstArgumentOf(*call) + parameter.getFunctionScopeIndex()));
  if (arguments.empty())
    return std::nullopt;
  return arguments;
}

StringRef identifierOf(const NamedDecl *decl) {
  return decl && decl->getIdentifier() ? decl->getName() : "";
}

bool isTensorAccessor(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return identifierOf(record).ends_with("TensorAccessor") && isInLibrary(*record);
}

const VarDecl *variableIn(const Expr *expression) {
  const auto *name =
      dyn_cast_or_null<DeclRefExpr>(expression ? expression->IgnoreParenImpCasts() : nullptr);
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

const ParmVarDecl *parameterFor(const CallExpr &call, const Stmt &argument) {
  const FunctionDecl *callee = call.getDirectCallee();
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
  callee = callee ? callee->getDefinition() : nullptr;
  if (!callee || (method && method->isVirtual()))
    return nullptr;
  for (const ParmVarDecl *parameter : callee->parameters())
    if (call.getArg(firstArgumentOf(call) + parameter->getFunctionScopeIndex()) == &argument)
      return parameter;
  return nullptr;
}

bool isThreadVariable(StringRef name) {
  return llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, name);
}

const DeclRefExpr *threadVariableOf(const MSPropertyRefExpr &member) {
  const Expr *base = member.getBaseExpr();
  if (const auto *opaque = dyn_cast<OpaqueValueExpr>(base))
    base = opaque->getSourceExpr();
  const auto *name = dyn_cast<DeclRefExpr>(base->IgnoreParenImpCasts());
  return name && isThreadVariable(identifierOf(name->getDecl())) ? name : nullptr;
}

} // namespace warplint
