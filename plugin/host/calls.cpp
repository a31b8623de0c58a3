#include "plugin/host/interpreter.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace warplint::host {
namespace {

// Budgets, in steps: about one for each node of the syntax tree that is run.
constexpr uint64_t unitBudget = 1'500'000;
constexpr uint64_t entryBudget = 600'000;
/// For a call that launches nothing, and for a launch evaluated alone.
constexpr uint64_t helperBudget = 10'000;

bool isAggregate(QualType type) { return type->isRecordType() || type->isArrayType(); }

/// Of the libraries' code, only small and plain functions are worth following.
bool isWorthFollowing(const FunctionDecl &definition) {
  if (!isLibrary(definition) || definition.isConstexpr() || definition.isDefaulted() ||
      isLambdaCallOperator(&definition))
    return true;
  if (definition.getDeclContext()->getRedeclContext()->isTranslationUnit())
    return definition.getIdentifier() != nullptr;
  const auto *method = dyn_cast<CXXMethodDecl>(&definition);
  const NamedDecl *owner =
      method ? static_cast<const NamedDecl *>(method->getParent()) : &definition;
  auto isIterator = [](const CXXRecordDecl *record) {
    return record && record->getName() == "__normal_iterator";
  };
  if (method ? isIterator(method->getParent())
             : definition.isOverloadedOperator() &&
                   llvm::any_of(definition.parameters(), [&](const ParmVarDecl *it) {
                     return isIterator(it->getType().getNonReferenceType()->getAsCXXRecordDecl());
                   }))
    return true;
  return owner->isInStdNamespace() && owner->getIdentifier() &&
         llvm::is_contained({"swap", "exchange", "array", "make_unique", "begin", "end", "pair"},
                            owner->getName());
}

/// Whether a library that gets a value of this type may call back into the program.
bool isCallable(QualType type) {
  if (type->isPointerType())
    type = type->getPointeeType();
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || isLibrary(*record))
    return false;
  return record->isLambda() ||
         llvm::any_of(record->methods(), [](const auto *method) { return !method->isImplicit(); });
}

/// A function of CUDA's C interface. It keeps no typed pointer, and writes one object through it.
bool isCudaApi(const FunctionDecl &function) {
  return function.isExternC() && function.getName().starts_with("cu") && isLibrary(function);
}

/// As `dims` and `&dims[0]` do, through which a function may write more than one element.
bool mayPointIntoArray(const Expr &pointer) {
  const auto *address = dyn_cast<UnaryOperator>(pointer.IgnoreParenCasts());
  return !address || address->getOpcode() != UO_AddrOf ||
         !isa<DeclRefExpr, MemberExpr>(address->getSubExpr()->IgnoreParens());
}

bool returnsTwice(const FunctionDecl &function) {
  return function.hasAttr<ReturnsTwiceAttr>() ||
         (function.getIdentifier() && function.getName().ends_with("setjmp"));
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

bool Interpreter::runFunction(const FunctionDecl &function) {
  if (steps >= unitBudget)
    return false;
  Frame outside;
  llvm::SaveAndRestore ownFrame(frame, &outside);
  part = &program.partOf(function);
  state = {Memory(terms, watch)};
  stepLimit = unitBudget;
  Call call{.callee = &function, .result = newObject()};
  for (const ParmVarDecl *parameter : function.parameters())
    call.arguments.push_back(isAggregate(parameter->getType()) ? newObject() : terms.unknown());
  if (isa<CXXConstructorDecl>(function))
    call.self = newObject();
  mayRaiseSharedLimit = !function.isMain() || !part->survey.calledUnseen.empty();
  if (function.isMain()) {
    giveArguments(call);
    initializeGlobals();
  }
  return follow(call, function, entryBudget);
}

void Interpreter::runSite(const Survey::LaunchCall &site) {
  part = &program.partOf(*site.function);
  mayRaiseSharedLimit = true;
  Frame outside;
  llvm::SaveAndRestore ownFrame(frame, &outside);
  state = {Memory(terms, watch)};
  stepLimit = steps + (steps < 2 * unitBudget ? helperBudget : helperBudget / 20);
  Checkpoint start = checkpoint();
  evaluate(site.call);
  if (std::exchange(gaveUp, false))
    rollBack(start);
}

void Interpreter::evaluateCall(const CallExpr &expression, Value result) {
  if (const auto *launch = dyn_cast<CUDAKernelCallExpr>(&expression))
    return evaluateLaunch(*launch);
  if (expression.isUnevaluatedBuiltinCall(part->ast))
    return;
  Call call{.expression = &expression,
            .callee = expression.getDirectCallee(),
            .written = {expression.getArgs(), expression.getNumArgs()},
            .result = result};
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(call.callee);
  const Expr *object = nullptr;
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(&expression)) {
    if (!method) {
      skip(expression);
      return;
    }
    object = member->getImplicitObjectArgument();
  } else if (method && isa<CXXOperatorCallExpr>(expression) &&
             !method->isExplicitObjectMemberFunction()) {
    object = call.written.consume_front();
  }
  Value pointer = object ? nullptr : evaluate(expression.getCallee());
  llvm::SmallVector<const Expr *, 8> operands(call.written);
  if (object)
    operands.push_back(object);
  call.arguments = evaluateUnordered(operands);
  call.self = object ? call.arguments.pop_back_val() : nullptr;
  if (auto known = part->survey.handovers.find(&expression); known != part->survey.handovers.end())
    for (const Handover &handover : known->second)
      handOver(call, handover);

  if (pointer) {
    forEachFunction(pointer, [&](const FunctionDecl *callee) {
      call.callee = callee;
      invoke(call);
    });
    return;
  }
  const auto *member = dyn_cast<MemberExpr>(expression.getCallee()->IgnoreParens());
  if (method->isVirtual() && !(member && member->hasQualifier()) &&
      method->getDevirtualizedMethod(object, false) != method)
    invokeVirtual(call);
  else
    invoke(call);
}

/// Where its table's pointer would be, an object holds the constructor that made it. With multiple
/// or virtual bases it holds nothing, as a call would need `this` adjusted.
void Interpreter::setDynamicType(const CXXConstructorDecl &constructor) {
  const CXXRecordDecl *record = constructor.getParent();
  if (!record->isDynamicClass())
    return;
  const CXXRecordDecl *root = record;
  while (root->getNumBases() == 1 && root->getNumVBases() == 0)
    root = root->bases_begin()->getType()->getAsCXXRecordDecl();
  if (root->getNumBases() == 0)
    return state.memory.store(frame->self, 8, terms.function(&constructor));
  for (const CXXBaseSpecifier &base : record->bases())
    if (base.isVirtual() || base.getType()->getAsCXXRecordDecl()->isDynamicClass())
      state.memory.write(
          baseAddress(frame->self, constructor.getFunctionObjectParameterType(), base), 8, {});
}

void Interpreter::invokeVirtual(const Call &call) {
  Value maker = state.memory.load(call.self, 8);
  if (!maker->holdsAddress)
    return skipCall(call);
  forEachFunction(maker, [&](const FunctionDecl *function) {
    const auto *constructor = dyn_cast_or_null<CXXConstructorDecl>(function);
    Call inner = call;
    inner.callee = constructor ? cast<CXXMethodDecl>(call.callee)
                                     ->getCorrespondingMethodInClass(constructor->getParent())
                               : nullptr;
    if (inner.callee &&
        ASTContext::hasSameType(inner.callee->getReturnType(), call.callee->getReturnType()))
      invoke(inner);
    else
      skipCall(call);
  });
}

void Interpreter::construct(Value address, const CXXConstructExpr &expression) {
  if (expression.requiresZeroInitialization())
    zero(address, expression.getType());
  Call call{.expression = &expression,
            .callee = expression.getConstructor(),
            .written = {expression.getArgs(), expression.getNumArgs()}};
  if (expression.isElidable() && part->ast.getLangOpts().ElideConstructors)
    if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(call.written[0]))
      return build(address, *temporary->getSubExpr());
  if (expression.isListInitialization())
    for (const Expr *argument : call.written)
      call.arguments.push_back(evaluate(argument));
  else
    call.arguments = evaluateUnordered(call.written);
  call.self = address;
  call.result = newObject();
  const ConstantArrayType *array = part->ast.getAsConstantArrayType(expression.getType());
  if (!array || call.callee->isTrivial())
    return invoke(call);
  uint64_t count = part->ast.getConstantArrayElementCount(array);
  if (count > 16)
    return skipCall(call);
  for (uint64_t i = 0; i < count; ++i) {
    call.self = terms.advance(address, i * sizeOf(part->ast.getBaseElementType(array)));
    invoke(call);
  }
}

/// Visits, each on a path of its own, the functions that `pointer` may be; null for an unknown one.
void Interpreter::forEachFunction(Value pointer,
                                  llvm::function_ref<void(const FunctionDecl *)> visit) {
  if (pointer->is(Term::Kind::Choice) && pointer->alternatives < 255)
    branch(
        pointer->operands[0], [&] { forEachFunction(pointer->operands[1], visit); },
        [&] { forEachFunction(pointer->operands[2], visit); });
  else if (pointer->isConstant(0))
    state.reachable = false;
  else
    visit(pointer->is(Term::Kind::Function) ? pointer->function() : nullptr);
}

void Interpreter::invoke(const Call &call) {
  if (!step())
    return;
  if (!call.callee)
    return skipCall(call);
  if (const auto *method = dyn_cast<CXXMethodDecl>(call.callee); method && method->isTrivial()) {
    if (!call.arguments.empty())
      copy(call.self, call.arguments[0], method->getFunctionObjectParameterType());
    state.memory.store(call.result, 8, call.self);
    return;
  }
  if (invokeBuiltIn(call))
    return;
  if (returnsTwice(*call.callee))
    return giveUp();

  const FunctionDecl *definition = program.definitionOf(*call.callee);
  bool isLauncher =
      definition && (program.launchers.contains(definition) ||
                     program.partOf(*definition).survey.launchers.contains(definition));
  if (!definition)
    noteMissing(*call.callee);
  const auto *method = dyn_cast<CXXMethodDecl>(call.callee);
  bool followed =
      definition && !definition->isInvalidDecl() && !definition->isVariadic() &&
      !definition->isWeak() && !isa<CXXDestructorDecl>(definition) &&
      definition->getNumParams() == call.arguments.size() &&
      !(method && (method->isLambdaStaticInvoker() || method->isExplicitObjectMemberFunction())) &&
      isWorthFollowing(*definition) && !costly.contains(definition) &&
      llvm::count(callStack, definition) < 2 && !definition->isNoReturn();
  if (isLauncher && definition->isNoReturn())
    followed = callStack.size() < 8;
  if (!followed || !follow(call, *definition, isLauncher ? entryBudget : helperBudget))
    skipCall(call);
}

/// Returns false, with nothing changed, if the call could not be followed to its end.
bool Interpreter::follow(const Call &call, const FunctionDecl &definition, uint64_t budget) {
  llvm::SaveAndRestore ownPart(part, &program.partOf(definition));
  if (part->survey.text->hidesCode({definition.getLocation(), definition.getEndLoc()}))
    return false;
  Checkpoint start = checkpoint();
  ObjectId firstLocal = nextLocal();
  Frame own{&definition, call.self, call.result};
  {
    bool isUsers = call.expression && !(frame->function && isLibrary(*frame->function));
    llvm::SaveAndRestore site(userCall, isUsers ? call.expression : userCall);
    llvm::SaveAndRestore ownFrame(frame, &own);
    llvm::SaveAndRestore ownJumps(firstJump, jumps.size());
    llvm::SaveAndRestore limit(stepLimit, std::min(stepLimit, steps + budget));
    callStack.push_back(&definition);
    for (auto [parameter, argument] : llvm::zip(definition.parameters(), call.arguments)) {
      QualType type = parameter->getType();
      bool byAddress = type->isReferenceType() || isAggregate(type);
      Value address = own.variables[parameter] = byAddress ? argument : newVariable(*parameter);
      if (!byAddress && formatOf(type))
        state.memory.store(address, sizeOf(type), argument);
    }
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&definition))
      runInitializers(*constructor);
    execute(definition.getBody());
    arrive(&own, firstLocal);
    callStack.pop_back();
  }
  // A jump that is left over goes backwards, or into a loop or a branch.
  if (!gaveUp && jumps.size() == start.jumps) {
    entered.insert(&definition);
    return true;
  }
  rollBack(start);
  gaveUp = false;
  if (steps <= stepLimit)
    costly.insert(&definition);
  return false;
}

void Interpreter::runInitializers(const CXXConstructorDecl &constructor) {
  Value self = frame->self;
  QualType type = constructor.getFunctionObjectParameterType();
  bool hasType = false;
  for (const CXXCtorInitializer *initializer : constructor.inits()) {
    const Expr *value = initializer->getInit();
    if (initializer->isAnyMemberInitializer() && !std::exchange(hasType, true))
      setDynamicType(constructor);
    if (isa<CXXInheritedCtorInitExpr>(value))
      return giveUp();
    if (initializer->isDelegatingInitializer()) {
      initialize(self, type, value);
    } else if (initializer->isBaseInitializer()) {
      const auto *base = llvm::find_if(constructor.getParent()->bases(), [&](const auto &direct) {
        return part->ast.hasSameUnqualifiedType(direct.getType(),
                                                QualType(initializer->getBaseClass(), 0));
      });
      if (base == constructor.getParent()->bases_end())
        return giveUp();
      initialize(baseAddress(self, type, *base), base->getType(), value);
    } else {
      Value holder = self;
      if (const IndirectFieldDecl *indirect = initializer->getIndirectMember())
        for (const NamedDecl *link : indirect->chain().drop_back())
          holder = fieldAddress(holder, *cast<FieldDecl>(link));
      initializeField(holder, *initializer->getAnyMember(), value);
    }
  }
  if (!hasType)
    setDynamicType(constructor);
}

void Interpreter::noteMissing(const NamedDecl &declaration) {
  if (!isLibrary(declaration))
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
  bool library = callee && isLibrary(*callee);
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
    if (library && argument->is(Term::Kind::Function) && isLibrary(*argument->function()) &&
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

} // namespace warplint::host
