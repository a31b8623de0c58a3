#include "plugin/host/interpreter.h"

#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace warplint::host {
namespace {

/// Bounds the interpreter's own stack.
constexpr unsigned maxNesting = 400;

} // namespace

bool Interpreter::step() {
  if (++steps > stepLimit || nesting > maxNesting)
    giveUp();
  return state.reachable && !gaveUp;
}

void Interpreter::giveUp() {
  gaveUp = true;
  state.reachable = false;
}

void Interpreter::rollBack(const Checkpoint &to) {
  state = to.state;
  jumps.erase(jumps.begin() + to.jumps, jumps.end());
  launches.erase(launches.begin() + to.launches, launches.end());
}

std::optional<bool> Interpreter::outcomeOf(Value condition) const {
  if (condition->isConstant())
    return condition->value != 0;
  unsigned tried = 0;
  for (const Fact *fact = state.path; fact && tried < 64; fact = fact->earlier, ++tried)
    if (fact->condition == condition)
      return fact->holds;
  return std::nullopt;
}

Interpreter::State Interpreter::split(Value condition, bool holds) {
  State other{Memory(terms, watch), nullptr, false};
  if (!state.reachable)
    return other;
  if (std::optional<bool> outcome = outcomeOf(condition)) {
    if (*outcome != holds)
      std::swap(state, other);
    return other;
  }
  other = state;
  const Fact *earlier = state.path;
  unsigned count = earlier ? earlier->count + 1 : 1;
  state.path = &facts.emplace_back(Fact{condition, holds, earlier, count});
  other.path = &facts.emplace_back(Fact{condition, !holds, earlier, count});
  return other;
}

void Interpreter::join(State other, bool isEnding) {
  if (!other.reachable || gaveUp)
    return;
  if (!state.reachable) {
    state = std::move(other);
    return;
  }
  // The branch at which the two paths parted tells their values apart.
  const Fact *ours = nullptr;
  const Fact *theirs = nullptr;
  while (state.path != other.path) {
    bool isOurs = !other.path || (state.path && state.path->count >= other.path->count);
    const Fact *&path = isOurs ? state.path : other.path;
    if (!isEnding)
      branches.noteOptional(*path);
    (isOurs ? ours : theirs) = std::exchange(path, path->earlier);
  }
  bool parted =
      ours && theirs && ours->condition == theirs->condition && ours->holds != theirs->holds;
  if (parted && !ours->holds)
    std::swap(state.memory, other.memory);
  state.memory.join(parted ? ours->condition : terms.unknown(), other.memory);
}

void Interpreter::branch(Value condition, llvm::function_ref<void()> ifTrue,
                         llvm::function_ref<void()> ifFalse) {
  State other = split(condition);
  if (state.reachable)
    ifTrue();
  std::swap(state, other);
  if (state.reachable)
    ifFalse();
  join(std::move(other));
}

Value Interpreter::choose(Value condition, llvm::function_ref<Value()> ifTrue,
                          llvm::function_ref<Value()> ifFalse) {
  Value first = nullptr;
  Value second = nullptr;
  branch(condition, [&] { first = ifTrue(); }, [&] { second = ifFalse(); });
  if (first && second)
    return terms.choice(condition, first, second);
  return first ? first : second ? second : terms.unknown();
}

void Interpreter::jump(const void *target) {
  if (state.reachable)
    jumps.push_back({target, std::exchange(state, {Memory(terms, watch), nullptr, false})});
}

/// Joins the paths that wait at `target`, without their locals from `firstLocal` on. The latest
/// comes first, as it has most in common with the current one.
void Interpreter::arrive(const void *target, ObjectId firstLocal) {
  state.memory.endScope(firstLocal);
  for (size_t i = jumps.size(); i-- > firstJump;) {
    if (jumps[i].target != target)
      continue;
    jumps[i].state.memory.endScope(firstLocal);
    join(std::move(jumps[i].state), target == frame && callStack.size() == 1);
    jumps.erase(jumps.begin() + i);
  }
}

void Interpreter::execute(const Stmt *statement) {
  if (!statement || gaveUp)
    return;
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  // `case 1: case 2: ...` nests as deeply as it is long.
  while (isa<SwitchCase, LabelStmt>(statement)) {
    arrive(statement);
    const auto *label = dyn_cast<LabelStmt>(statement);
    statement = label ? label->getSubStmt() : cast<SwitchCase>(statement)->getSubStmt();
    if (!statement)
      return;
  }
  bool reachable = step();
  if (reachable && (isa<OMPExecutableDirective>(statement) ||
                    part->survey.text->isParallel(statement->getBeginLoc()))) {
    executeParallel(*statement);
  } else if (reachable || isa<CompoundStmt>(statement)) {
    executeScoped(*statement);
  } else if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
    // A jump may pass a declaration and land in its scope.
    for (const Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration))
        if (variable->hasLocalStorage())
          frame->variables[variable] = newObject();
  }
}

void Interpreter::executeScoped(const Stmt &statement) {
  ObjectId firstLocal = nextLocal();
  if (const auto *block = dyn_cast<CompoundStmt>(&statement))
    for (const Stmt *inner : block->body())
      execute(inner);
  else
    executeReachable(statement);
  if (!isa<DeclStmt>(statement))
    state.memory.endScope(firstLocal);
}

/// Any number of threads may run it, or parts of it, on shared or on private copies.
void Interpreter::executeParallel(const Stmt &statement) {
  const auto *directive = dyn_cast<OMPExecutableDirective>(&statement);
  if (directive && directive->isStandaloneDirective())
    return;
  interleave(1, /*areRepeated=*/true,
             [&](size_t) { executeScoped(directive ? *directive->getRawStmt() : statement); });
}

void Interpreter::executeReachable(const Stmt &statement) {
  if (const auto *expression = dyn_cast<Expr>(&statement)) {
    evaluate(expression);
  } else if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
    for (const Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration))
        declare(*variable);
  } else if (const auto *test = dyn_cast<IfStmt>(&statement)) {
    execute(test->getInit());
    execute(test->getConditionVariableDeclStmt());
    branch(
        test->isConsteval() ? terms.constant(test->isNegatedConsteval())
                            : evaluate(test->getCond()),
        [&] { execute(test->getThen()); }, [&] { execute(test->getElse()); });
  } else if (const auto *loop = dyn_cast<ForStmt>(&statement)) {
    execute(loop->getInit());
    executeLoop({loop, loop->getBody(), loop->getCond(), loop->getConditionVariableDeclStmt(),
                 loop->getInc()});
  } else if (const auto *loop = dyn_cast<WhileStmt>(&statement)) {
    executeLoop({loop, loop->getBody(), loop->getCond(), loop->getConditionVariableDeclStmt()});
  } else if (const auto *loop = dyn_cast<DoStmt>(&statement)) {
    executeLoop({loop, loop->getBody(), loop->getCond()});
  } else if (const auto *loop = dyn_cast<CXXForRangeStmt>(&statement)) {
    execute(loop->getInit());
    execute(loop->getRangeStmt());
    execute(loop->getBeginStmt());
    execute(loop->getEndStmt());
    executeLoop(
        {loop, loop->getBody(), loop->getCond(), nullptr, loop->getInc(), loop->getLoopVarStmt()});
  } else if (const auto *selection = dyn_cast<SwitchStmt>(&statement)) {
    executeSwitch(*selection);
  } else if (const auto *exit = dyn_cast<ReturnStmt>(&statement)) {
    if (exit->getNRVOCandidate() && exit->getRetValue() && frame->function)
      returnVariable(*exit->getNRVOCandidate(), *exit->getRetValue());
    else if (exit->getRetValue() && frame->function)
      initialize(frame->result, frame->function->getReturnType(), exit->getRetValue());
    jump(frame);
  } else if (isa<BreakStmt>(statement)) {
    jump(frame->breakTarget);
  } else if (isa<ContinueStmt>(statement)) {
    jump(frame->continueTarget);
  } else if (const auto *leap = dyn_cast<GotoStmt>(&statement)) {
    state.memory.runDestructors(ObjectId{static_cast<uint8_t>(Storage::Local)} << 56);
    jump(leap->getLabel()->getStmt());
  } else if (const auto *attributed = dyn_cast<AttributedStmt>(&statement)) {
    execute(attributed->getSubStmt());
  } else if (const auto *attempt = dyn_cast<CXXTryStmt>(&statement)) {
    executeTry(*attempt);
  } else if (isa<IndirectGotoStmt, CoroutineBodyStmt>(statement)) {
    giveUp();
  } else if (!isa<NullStmt>(statement)) {
    skip(statement);
  }
}

void Interpreter::executeSwitch(const SwitchStmt &statement) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  Value selector = evaluate(statement.getCond());
  ObjectId firstLocal = nextLocal();
  llvm::SmallVector<const SwitchCase *> labels;
  for (const SwitchCase *label = statement.getSwitchCaseList(); label;
       label = label->getNextSwitchCase())
    labels.push_back(label);

  const void *otherwise = &statement;
  for (const SwitchCase *label : llvm::reverse(labels)) {
    const auto *option = dyn_cast<CaseStmt>(label);
    if (!option) {
      otherwise = label;
      continue;
    }
    State rest = split(option->caseStmtIsGNURange()
                           ? terms.unknown()
                           : terms.apply(Opcode::Equal, {}, selector, evaluate(option->getLHS())));
    jump(label);
    state = std::move(rest);
  }
  jump(otherwise);
  llvm::SaveAndRestore<const void *> target(frame->breakTarget, &statement);
  execute(statement.getBody());
  arrive(&statement, firstLocal);
}

void Interpreter::executeTry(const CXXTryStmt &statement) {
  // A handler starts anywhere in the block.
  State thrown = split(terms.unknown());
  execute(statement.getTryBlock());
  std::swap(state, thrown);
  skip(*statement.getTryBlock(), /*wasRun=*/true);
  for (unsigned i = 0; i < statement.getNumHandlers(); ++i) {
    State rest = split(i + 1 < statement.getNumHandlers() ? terms.unknown() : terms.constant(1));
    execute(statement.getHandler(i)->getHandlerBlock());
    jump(&statement);
    state = std::move(rest);
  }
  arrive(&statement);
  join(std::move(thrown));
}

} // namespace warplint::host
