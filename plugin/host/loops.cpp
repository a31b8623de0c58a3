#include "plugin/host/interpreter.h"

#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace warplint::host {
namespace {

constexpr unsigned maxUnrolled = 64;
/// Of a loop that proves too long, so many iterations keep their own launches.
constexpr unsigned maxKept = 2;
/// For a loop that launches, and for one that does not.
constexpr uint64_t maxLaunchingSteps = 100'000;
constexpr uint64_t maxComputingSteps = 3'000;
constexpr unsigned maxWidenings = 8;

} // namespace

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

} // namespace warplint::host
