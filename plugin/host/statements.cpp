#include "plugin/host/interpreter.h"

#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace warplint::host {
namespace {

/// Bounds the interpreter's own stack.
constexpr unsigned maxNesting = 400;
constexpr unsigned maxUnrolled = 64;
/// Of a loop that proves too long, so many iterations keep their own launches.
constexpr unsigned maxKept = 2;
/// For a loop that launches, and for one that does not.
constexpr uint64_t maxLaunchingSteps = 100'000;
constexpr uint64_t maxComputingSteps = 3'000;
constexpr unsigned maxWidenings = 8;

} // namespace

struct Interpreter::Loop {
  const Stmt *statement;
  const Stmt *body;
  const Expr *condition;
  const Stmt *conditionVariable = nullptr;
  const Expr *increment = nullptr;
  /// The variable of a range-based loop.
  const Stmt *element = nullptr;
};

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

/// Runs the loop from its head back to its head. Returns whether its condition was known.
bool Interpreter::iterate(const Loop &loop) {
  ObjectId firstLocal = nextLocal();
  bool known = true;
  const Fact *exit = nullptr;
  auto test = [&] {
    execute(loop.conditionVariable);
    if (!loop.condition || !state.reachable)
      return;
    Value condition = evaluate(loop.condition);
    known = outcomeOf(condition).has_value();
    State inside = split(condition, false);
    exit = known ? nullptr : state.path;
    jump(loop.statement);
    state = std::move(inside);
  };
  bool testsLast = isa<DoStmt>(loop.statement);
  if (!testsLast)
    test();
  if (state.reachable) {
    execute(loop.element);
    ObjectId firstInBody = nextLocal();
    execute(loop.body);
    arrive(&loop, firstInBody);
    execute(loop.increment);
  }
  if (testsLast)
    test();
  state.memory.endScope(firstLocal);
  loopExit = exit;
  return known;
}

/// Tries the loop without its body.
bool Interpreter::looksLong(const Loop &loop) {
  if (!loop.condition || !loop.increment || loop.conditionVariable)
    return false;
  Checkpoint start = checkpoint();
  unsigned count = 0;
  for (; count <= maxUnrolled && evaluate(loop.condition)->isConstant(1); ++count)
    execute(loop.increment);
  rollBack(start);
  return count > maxUnrolled;
}

/// Returns whether the loop has ended. If not, it stands at the start of some iteration: the
/// first, unless those before have launched and could not leave the loop.
bool Interpreter::unroll(const Loop &loop) {
  if (costly.contains(loop.statement))
    return false;
  uint64_t start = steps;
  Checkpoint kept = checkpoint();
  size_t launched = launches.size();
  for (unsigned i = 0; state.reachable && !gaveUp; ++i) {
    if (launches.size() > launched && jumps.size() == kept.jumps && i <= maxKept)
      kept = checkpoint();
    uint64_t budget = launches.size() > launched ? maxLaunchingSteps : maxComputingSteps;
    bool isLong = i == 0 ? looksLong(loop) : i > maxUnrolled || steps - start > budget;
    if (isLong)
      costly.insert(loop.statement);
    if (isLong || !iterate(loop)) {
      rollBack(kept);
      return false;
    }
  }
  return true;
}

/// Widens the state at the head until an iteration adds nothing. Only that last iteration counts.
void Interpreter::summarise(const Loop &loop) {
  Checkpoint head = checkpoint();
  ChangingValues general;
  for (unsigned round = 0;; ++round) {
    uint64_t firstNew = made;
    iterate(loop);
    if (!state.reachable || gaveUp || !head.state.memory.widen(state.memory, general, firstNew))
      break;
    if (round == maxWidenings)
      head.state.memory.forgetAll();
    rollBack(head);
  }
  // The condition of a `do` loop comes after the counter has changed.
  countIterations(head, isa<DoStmt>(loop.statement) ? ChangingValues() : general);
  state.reachable = false;
}

/// Multiplies the launches of a summarised loop by its length.
void Interpreter::countIterations(const Checkpoint &head, const ChangingValues &changing) {
  bool hasOneExit = loopExit && jumps.size() == head.jumps + 1;
  uint64_t trips = hasOneExit ? tripsOf(loopExit->condition, changing) : 0;
  for (FoundLaunch &found : llvm::drop_begin(launches, head.launches))
    found.times = llvm::SaturatingMultiply(found.times, trips);
  if (!loopExit)
    return;
  Fact inside{loopExit->condition, true, loopExit->earlier};
  branches.noteTaken(*loopExit);
  if (trips != 0)
    branches.noteTaken(inside);
  else
    branches.noteOptional(inside);
}

void Interpreter::executeLoop(const Loop &loop) {
  llvm::SaveAndRestore<const void *> breakTarget(frame->breakTarget, loop.statement);
  llvm::SaveAndRestore<const void *> continueTarget(frame->continueTarget, &loop);
  llvm::SaveAndRestore ownJumps(firstJump, jumps.size());
  ObjectId firstLocal = nextLocal();
  if (!unroll(loop))
    summarise(loop);
  arrive(loop.statement, firstLocal);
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
                      !isLibrary(*variable);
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
