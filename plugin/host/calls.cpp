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
  if (!isSystem(definition) || definition.isConstexpr() || definition.isDefaulted() ||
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

bool returnsTwice(const FunctionDecl &function) {
  return function.hasAttr<ReturnsTwiceAttr>() ||
         (function.getIdentifier() && function.getName().ends_with("setjmp"));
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
  else if (isa<CXXMethodDecl>(function) && !isLambdaCallOperator(&function))
    call.self = terms.unknown();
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
    bool isUsers = call.expression && !(frame->function && isSystem(*frame->function));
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

} // namespace warplint::host
