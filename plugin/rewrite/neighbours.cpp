#include "plugin/rewrite/neighbours.h"

#include "plugin/rewrite/counted_loop.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace warplint {
namespace {

/// More would cost too many registers.
constexpr int64_t mostElements = 32;
/// How far from its own statement the neighbours of an access are looked for.
constexpr size_t mostStatements = 48;

/// Reads the accesses of one statement that lie near the seed.
class Finder {
public:
  Finder(const Expr &seed, FormReader &reader)
      : reader(reader), code(reader.code), type(seed.getType()),
        bytes(reader.ast.getTypeSizeInChars(type).getQuantity()), origin(reader.placeOf(seed)) {}

  /// Where the element lies in the first turn of its loop within `statement`.
  Place startOf(Place place, Neighbour &member, const Stmt &statement) {
    for (const Stmt *around : loopsAround(*member.element, code)) {
      if (!code.encloses(&statement, *around))
        break;
      const CountedLoop *loop = countedLoop(around, reader);
      int64_t turns = loop && loop->isPlain(reader) ? loop->length.constant().value_or(0) : 0;
      if (member.counter || turns < 1 || turns > mostElements ||
          place.offset.stepOf(loop->atom) != Form(bytes) ||
          !code.encloses(loop->turn, *member.element))
        return {};
      member.counter = loop->counter;
      member.bound = loop->bound;
      member.count = turns;
      place.offset = place.offset - Form(loop->atom) * bytes;
    }
    return place;
  }

  std::optional<Neighbour> memberOf(const Touch &touch, const Stmt &statement) {
    if (touch.isInCallee || touch.isAtomic || !touch.expression->isLValue() ||
        touch.place.base != origin.base ||
        !reader.ast.hasSameUnqualifiedType(touch.expression->getType(), type))
      return std::nullopt;
    Neighbour member{.element = touch.expression, .reads = touch.reads, .writes = touch.writes};
    Place place = startOf(touch.place, member, statement);
    std::optional<int64_t> distance = (place.offset - origin.offset).constant();
    if (!place.base || !distance || *distance % bytes != 0 ||
        llvm::AbsoluteValue(*distance / bytes) > mostElements)
      return std::nullopt;
    member.offset = *distance / bytes;
    member.isCertain = true;
    for (const Stmt *at = member.element; at != &statement && code.parentOf(*at);
         at = code.parentOf(*at))
      readWay(*at, *code.parentOf(*at), member);
    return member;
  }

  FormReader &reader;
  const Code &code;
  QualType type;
  int64_t bytes;
  Place origin;

private:
  /// Notes what decides whether `part` runs when `parent` does.
  void readWay(const Stmt &part, const Stmt &parent, Neighbour &member) {
    const auto *logic = dyn_cast<BinaryOperator>(&parent);
    if (const auto *choice = dyn_cast<IfStmt>(&parent)) {
      if (&part == choice->getThen() || &part == choice->getElse())
        addCondition(*choice->getCond(), &part == choice->getThen(), member);
    } else if (const auto *select = dyn_cast<ConditionalOperator>(&parent)) {
      if (&part != select->getCond())
        addCondition(*select->getCond(), &part == select->getTrueExpr(), member);
    } else if (logic && logic->isLogicalOp()) {
      if (&part == logic->getRHS())
        addCondition(*logic->getLHS(), logic->getOpcode() == BO_LAnd, member);
    } else if (isa<CompoundStmt>(parent)) {
      bool isEarlier = true;
      for (const Stmt *sibling : parent.children()) {
        isEarlier &= sibling != &part;
        if (effectsOf(sibling, reader).jumps.empty())
          continue;
        const auto *exit = dyn_cast<IfStmt>(sibling);
        if (isEarlier && exit && !exit->getElse() &&
            isa<BreakStmt, ContinueStmt>(unwrapped(exit->getThen())))
          addCondition(*exit->getCond(), false, member);
        else
          member.isCertain = false;
      }
    } else if (!isa<Expr, DeclStmt, AttributedStmt, ReturnStmt, ForStmt>(parent) ||
               isa<BinaryConditionalOperator>(parent)) {
      member.isCertain = false;
    }
  }

  void addCondition(const Expr &condition, bool holds, Neighbour &member) {
    const auto *test = dyn_cast<BinaryOperator>(condition.IgnoreParenImpCasts());
    if (!test || !test->isRelationalOp() || !test->getLHS()->getType()->isIntegerType() ||
        member.guard) {
      member.isCertain = false;
      return;
    }
    BinaryOperatorKind kind =
        holds ? test->getOpcode() : BinaryOperator::negateComparisonOp(test->getOpcode());
    Neighbour::Guard guard{test->getLHS(), test->getRHS(), kind == BO_LE || kind == BO_GE};
    if (kind == BO_GT || kind == BO_GE)
      std::swap(guard.index, guard.end);
    Form element = member.counter ? Form(reader.valueOf(*member.counter)) : Form();
    guard.passing = reader.of(*guard.end) + Form(guard.isInclusive) - reader.of(*guard.index) +
                    element + member.offset;
    if (member.counter && guard.passing.dependsOn(reader.valueOf(*member.counter)))
      member.isCertain = false;
    else
      member.guard = guard;
  }
};

bool isClear(const Stmt *statement, FormReader &reader) {
  const Effects &effects = effectsOf(statement, reader);
  return !effects.opaque && (effects.jumps.empty() || effects.jumps[0] == statement) &&
         !isa<BreakStmt, ContinueStmt, LabelStmt, SwitchCase>(statement) &&
         llvm::none_of(effects.touches, [](const Touch &touch) {
           return touch.isAtomic || touch.expression->getType().isVolatileQualified();
         });
}

/// Keeps the guards that tell where the array ends: those that agree with the last element's.
void settleGuards(std::vector<Neighbour> &members) {
  std::optional<Form> passing;
  int64_t last = INT64_MIN;
  for (const Neighbour &member : members)
    if (member.isCertain && member.guard && member.offset + member.count > last) {
      last = member.offset + member.count;
      passing = member.guard->passing;
    }
  for (Neighbour &member : members)
    if (member.guard && member.guard->passing != passing) {
      member.guard.reset();
      member.isCertain = false;
    }
}

/// The run among the statements around `own`, which holds the seed.
std::optional<Neighbours> findAround(const Stmt &own, const Expr &seed, FormReader &reader) {
  Finder finder(seed, reader);
  Neighbour first{&seed};
  finder.origin = finder.startOf(finder.origin, first, own);
  const auto *block = dyn_cast_or_null<CompoundStmt>(reader.code.parentOf(own));
  if (!finder.origin.base || !isClear(&own, reader) ||
      (block && isa_and_nonnull<SwitchStmt, StmtExpr>(reader.code.parentOf(*block))))
    return std::nullopt;
  llvm::SmallVector<const Stmt *> body = block ? statementsOf(block) : statementsOf(&own);
  size_t middle = llvm::find(body, &own) - body.begin(), begin = middle, end = middle + 1;
  while (begin > 0 && middle - begin < mostStatements && isClear(body[begin - 1], reader) &&
         !isa<ReturnStmt>(body[begin - 1]))
    --begin;
  while (end < body.size() && end - middle < mostStatements && isClear(body[end], reader) &&
         !isa<ReturnStmt>(body[end - 1]))
    ++end;

  Neighbours run{.start = finder.origin, .elementBytes = static_cast<uint64_t>(finder.bytes)};
  for (size_t position = begin; position < end; ++position)
    for (const Touch &touch : effectsOf(body[position], reader).touches)
      if (std::optional<Neighbour> member = finder.memberOf(touch, *body[position]))
        run.members.emplace_back(*member).position = position;
  settleGuards(run.members);
  auto isTaken = [&](int64_t offset) {
    return llvm::any_of(run.members, [&](const Neighbour &it) {
      return it.isCertain && it.offset <= offset && offset < it.offset + it.count;
    });
  };
  int64_t low = 0, high = 0;
  while (isTaken(high))
    ++high;
  while (high > 0 && isTaken(low - 1))
    --low;
  std::erase_if(run.members,
                [&](auto &it) { return it.offset < low || it.offset + it.count > high; });
  run.count = high - low;
  // One struct may be several accesses.
  if (run.count < (finder.type->isRecordType() ? 1 : 2) || run.count > mostElements)
    return std::nullopt;
  run.statements.assign(body.begin() + run.members.front().position,
                        body.begin() + run.members.back().position + 1);
  run.start.offset = run.start.offset + low * finder.bytes;
  for (Neighbour &member : run.members) {
    member.offset -= low;
    if (member.guard)
      member.guard->passing = member.guard->passing - low;
  }
  std::iter_swap(run.members.begin(), llvm::find_if(run.members, [](const Neighbour &it) {
                   return it.isCertain && it.offset == 0;
                 }));
  return run;
}

} // namespace

int64_t Neighbours::covered(bool byStores, bool withGuards) const {
  int64_t reached = 0;
  while (llvm::any_of(members, [&](const Neighbour &it) {
    return it.isCertain && (it.writes || !byStores) && (withGuards || !it.guard) &&
           it.offset <= reached && reached < it.offset + it.count;
  }))
    ++reached;
  return reached;
}

std::optional<Neighbours> findNeighbours(const Expr &seed, FormReader &reader) {
  const Code &code = reader.code;
  if (code.hasGoto(code.functionOf(seed)) || seed.getType()->isIncompleteType() ||
      reader.ast.getTypeSize(seed.getType()) == 0)
    return std::nullopt;
  // A guard or a loop of its own puts an access deeper than its neighbours' statements.
  std::optional<Neighbours> longest;
  for (const Stmt *own = &statementOf(seed, code); code.parentOf(*own);
       own = &statementOf(*code.parentOf(*own), code))
    if (std::optional<Neighbours> run =
            isa<CompoundStmt>(own) ? std::nullopt : findAround(*own, seed, reader);
        run && (!longest || run->count > longest->count))
      longest = std::move(run);
  return longest;
}

} // namespace warplint
