#include "plugin/host/interpreter.h"

using namespace clang;

namespace warplint::host {
namespace {

/// Whether a library that gets a value of this type may call back into the program.
bool isCallable(QualType type) {
  if (type->isPointerType())
    type = type->getPointeeType();
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || isSystem(*record))
    return false;
  return record->isLambda() ||
         llvm::any_of(record->methods(), [](const auto *method) { return !method->isImplicit(); });
}

/// A function of CUDA's C interface. It keeps no typed pointer, and writes one object through it.
bool isCudaApi(const FunctionDecl &function) {
  return function.isExternC() && function.getName().starts_with("cu") && isSystem(function);
}

/// As `dims` and `&dims[0]` do, through which a function may write more than one element.
bool mayPointIntoArray(const Expr &pointer) {
  const auto *address = dyn_cast<UnaryOperator>(pointer.IgnoreParenCasts());
  return !address || address->getOpcode() != UO_AddrOf ||
         !isa<DeclRefExpr, MemberExpr>(address->getSubExpr()->IgnoreParens());
}

/// Whether `argument` is, or points to, a variable that no cast may write.
bool isConstantVariable(const Expr &argument) {
  const Expr *bare = argument.IgnoreParenImpCasts();
  if (const auto *address = dyn_cast<UnaryOperator>(bare);
      address && address->getOpcode() == UO_AddrOf)
    bare = address->getSubExpr()->IgnoreParens();
  const auto *name = dyn_cast<DeclRefExpr>(bare);
  return name && !bare->getType()->isPointerType() &&
         name->getDecl()->getType().isConstant(name->getDecl()->getASTContext());
}

} // namespace

void Interpreter::noteMissing(const NamedDecl &declaration) {
  if (!isSystem(declaration))
    missing.try_emplace(&declaration, launches.size());
}

void Interpreter::skipLauncher(const FunctionDecl *function) {
  if (!function)
    return;
  if (const FunctionDecl *definition = program.definitionOf(*function);
      program.launchers.contains(definition))
    skipped.insert(definition);
  auto isVirtual = [](const FunctionDecl *it) {
    return isa<CXXMethodDecl>(it) && cast<CXXMethodDecl>(it)->isVirtual();
  };
  if (isVirtual(function))
    for (const FunctionDecl *overrider : program.launchers)
      if (isVirtual(overrider) && overrider->getNameAsString() == function->getNameAsString())
        skipped.insert(overrider);
}

/// Accounts for all that the callee might do.
void Interpreter::skipCall(const Call &call) {
  Memory &memory = state.memory;
  const FunctionDecl *callee = call.callee;
  bool library = callee && isSystem(*callee);
  skipLauncher(callee);

  for (auto [argument, written] : llvm::zip(call.arguments, call.written)) {
    QualType type = written->getType();
    bool byPointer = written->isPRValue() && type->isPointerType();
    QualType target = byPointer ? type->getPointeeType() : type;
    const CXXRecordDecl *record = target->getAsCXXRecordDecl();
    bool readOnly = (byPointer || written->isGLValue()) && target.isConstQualified() &&
                    !(record && record->hasDefinition() && record->hasMutableFields());
    memory.functionEscaped |= isCallable(type);
    // As `std::endl` is.
    if (library && argument->is(Term::Kind::Function) && isSystem(*argument->function()) &&
        callee->isOverloadedOperator())
      continue;
    if (argument->is(Term::Kind::Function))
      skipLauncher(argument->function());
    // The program's own code may cast the `const` away.
    if (readOnly && (library || isConstantVariable(*written)))
      memory.escapeContents(argument);
    else if (callee && isCudaApi(*callee) && byPointer && argument->holdsAddress &&
             sizeOf(target) > 1 && !mayPointIntoArray(*written))
      memory.write(argument, sizeOf(target), {});
    else
      memory.escape(argument);
  }
  if (call.self) {
    const auto *method = cast<CXXMethodDecl>(callee);
    if (library)
      memory.functionEscaped |= mayReachGlobals(method->getFunctionObjectParameterType());
    if (library && method->isConst() && !method->getParent()->hasMutableFields() &&
        !method->isVirtual())
      memory.escapeContents(call.self);
    else
      memory.escape(call.self);
  }
  if (const TemplateArgumentList *given =
          library ? callee->getTemplateSpecializationArgs() : nullptr)
    memory.functionEscaped |= mayReachGlobals(given->asArray());
  if (library && callee->getIdentifier() && callee->getName().contains("getopt"))
    for (StringRef name : {"optind", "optarg", "optopt", "scan"})
      memory.write(getoptVariable(name), 8, {});
  mayRaiseSharedLimit |= !library || memory.functionEscaped ||
                         (callee->getIdentifier() && callee->getName().contains("SetAttribute"));
  memory.forgetEscaped(!library || memory.functionEscaped);
  if (callee && callee->isNoReturn())
    state.reachable = false;
}

Value Interpreter::skip(const Stmt &code, bool wasRun) {
  llvm::SmallVector<const Stmt *> pending{&code};
  while (!pending.empty() && step()) {
    const Stmt *inner = pending.pop_back_val();
    if (!inner)
      continue;
    if (const auto *name = dyn_cast<DeclRefExpr>(inner)) {
      const auto *variable = dyn_cast<VarDecl>(name->getDecl());
      bool onlyRead = variable && !part->survey.written.contains(variable->getCanonicalDecl()) &&
                      !isSystem(*variable);
      Value address = evaluateName(*name->getDecl());
      if (onlyRead && !variable->getType()->isReferenceType())
        state.memory.escapeContents(address);
      else if (!address->is(Term::Kind::Function))
        state.memory.escape(address);
      else if (!wasRun)
        skipLauncher(address->function());
    } else if (const auto *self = dyn_cast<CXXThisExpr>(inner)) {
      state.memory.escape(evaluate(self));
    }
    llvm::append_range(pending, inner->children());
  }
  mayRaiseSharedLimit = true;
  state.memory.forgetEscaped(true);
  return terms.unknown();
}

} // namespace warplint::host
