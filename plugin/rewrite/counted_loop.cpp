#include "plugin/rewrite/counted_loop.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/StmtCXX.h>

using namespace clang;

namespace warplint {
namespace {

bool readStart(const Stmt *first, CountedLoop &loop) {
  if (const auto *declaration = dyn_cast_or_null<DeclStmt>(first);
      declaration && declaration->isSingleDecl()) {
    loop.counter = dyn_cast<VarDecl>(declaration->getSingleDecl());
    loop.start = loop.counter && loop.counter->getInitStyle() == VarDecl::CInit
                     ? loop.counter->getInit()
                     : nullptr;
  } else if (const auto *assignment = dyn_cast_or_null<BinaryOperator>(first);
             assignment && assignment->getOpcode() == BO_Assign) {
    loop.counter = variableIn(assignment->getLHS());
    loop.start = assignment->getRHS();
  }
  return loop.counter && loop.start && loop.counter->hasLocalStorage() &&
         loop.counter->getType()->isIntegerType();
}

/// Adds to `others` what a comma joins to the counter's step.
bool readStep(const Expr *last, CountedLoop &loop, std::vector<const Expr *> &others) {
  const auto *sum = dyn_cast_or_null<BinaryOperator>(last);
  if (sum && sum->isCommaOp()) {
    others.push_back(sum->getRHS());
    return readStep(sum->getLHS(), loop, others);
  }
  loop.increment = last;
  if (const auto *increment = dyn_cast_or_null<UnaryOperator>(last))
    return increment->isIncrementOp() && variableIn(increment->getSubExpr()) == loop.counter;
  if (!sum || variableIn(sum->getLHS()) != loop.counter)
    return false;
  const BinaryOperator *spelt = sumAssignedBy(sum, *loop.counter);
  if (sum->getOpcode() == BO_AddAssign)
    loop.step = sum->getRHS();
  else if (spelt && spelt->getOpcode() == BO_Add)
    loop.step = spelt->getRHS();
  return loop.step && loop.step->getType()->isIntegerType();
}

/// Whether `statement` is `variable = ...`, and reads no earlier value of it.
bool assigns(const Stmt *statement, const VarDecl &variable, const Code &code) {
  const auto *assignment = dyn_cast_or_null<BinaryOperator>(statement);
  return assignment && assignment->getOpcode() == BO_Assign &&
         variableIn(assignment->getLHS()) == &variable &&
         llvm::none_of(code.usesOf(variable), [&](const DeclRefExpr *use) {
           return code.encloses(assignment->getRHS(), *use);
         });
}

bool surelyAssigns(const Stmt *statement, const VarDecl &variable, const Code &code) {
  if (const auto *choice = dyn_cast_or_null<IfStmt>(statement))
    return surelyAssigns(choice->getThen(), variable, code) &&
           surelyAssigns(choice->getElse(), variable, code);
  if (const auto *block = dyn_cast_or_null<CompoundStmt>(statement))
    return llvm::any_of(block->body(), [&](auto *it) { return surelyAssigns(it, variable, code); });
  return assigns(statement, variable, code);
}

std::optional<CountedLoop> readLoop(const Stmt *statement, FormReader &reader) {
  if (!isa_and_nonnull<ForStmt>(statement))
    return std::nullopt;
  CountedLoop loop{statement, cast<ForStmt>(statement)->getBody()};
  std::vector<const Expr *> others;
  if (!readStart(loop.head().getInit(), loop) || !readStep(loop.head().getInc(), loop, others) ||
      !loop.head().getCond())
    return std::nullopt;
  const auto *test = dyn_cast<BinaryOperator>(loop.head().getCond()->IgnoreParenImpCasts());
  if (!test || (test->getOpcode() != BO_LT && test->getOpcode() != BO_LE) ||
      variableIn(test->getLHS()) != loop.counter || !test->getRHS()->getType()->isIntegerType())
    return std::nullopt;
  loop.bound = test->getRHS();
  loop.isInclusive = test->getOpcode() == BO_LE;
  loop.atom = reader.valueOf(*loop.counter);
  loop.length = reader.of(*loop.bound) - reader.of(*loop.start) + Form(loop.isInclusive);
  loop.body = effectsOf(loop.turn, reader);
  for (const Expr *other : others) {
    const Effects &own = effectsOf(other, reader);
    if (own.changesMemory() || reader.of(*other).dependsOn(loop.atom))
      return std::nullopt;
    llvm::append_range(loop.body.touches, own.touches);
  }
  for (const Expr *part : {loop.start, loop.bound, loop.step}) {
    if (!part)
      continue;
    const Effects &own = effectsOf(part, reader);
    if (own.changesMemory() || own.changesOuterVariable() ||
        reader.of(*part).dependsOn(loop.atom) || !loop.body.keeps(reader.of(*part)))
      return std::nullopt;
  }
  if (loop.body.changes(*loop.counter))
    return std::nullopt;
  loop.inductions = inductionsOf(*loop.statement, loop.body, reader);
  std::erase_if(loop.inductions, [&](auto &it) { return it.step.dependsOn(loop.atom); });
  return loop;
}

} // namespace

std::optional<Form> CountedLoop::growthOf(const Form &form, FormReader &reader) const {
  std::optional<Form> growth = bound ? form.stepOf(atom) : Form(0);
  if (growth)
    growth = *growth * stride(reader);
  for (const Induction &induction : inductions) {
    std::optional<Form> factor = form.stepOf(reader.valueOf(*induction.variable));
    growth = growth && factor ? std::optional(*growth + *factor * induction.step) : std::nullopt;
  }
  return growth;
}

const CountedLoop *countedLoop(const Stmt *statement, FormReader &reader) {
  auto [entry, isNew] = reader.knownLoops.try_emplace(statement);
  if (std::optional<CountedLoop> loop = isNew ? readLoop(statement, reader) : std::nullopt)
    entry->second = std::make_shared<CountedLoop>(std::move(*loop));
  return entry->second.get();
}

const CountedLoop *loopOf(const VarDecl &counter, FormReader &reader) {
  const CountedLoop *first = nullptr;
  for (const DeclRefExpr *use : reader.code.usesOf(counter)) {
    if (reader.code.roleOf(*use) == Role::Read)
      continue;
    const CountedLoop *loop = countedLoop(unwrapped(&statementOf(*use, reader.code)), reader);
    if (!loop || loop->counter != &counter ||
        (first && (reader.of(*loop->start) != reader.of(*first->start) ||
                   loop->stride(reader) != first->stride(reader))))
      return nullptr;
    if (!first)
      first = loop;
  }
  return first;
}

const Stmt *unwrapped(const Stmt *statement) {
  if (const auto *hinted = dyn_cast_or_null<AttributedStmt>(statement))
    return unwrapped(hinted->getSubStmt());
  const auto *block = dyn_cast_or_null<CompoundStmt>(statement);
  return block && block->size() == 1 ? unwrapped(block->body_front()) : statement;
}

llvm::SmallVector<const Stmt *> statementsOf(const Stmt *statement) {
  if (const auto *block = dyn_cast_or_null<CompoundStmt>(statement))
    return llvm::SmallVector<const Stmt *>(block->body());
  return llvm::SmallVector<const Stmt *>(statement ? 1 : 0, statement);
}

bool isLoop(const Stmt &statement) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement);
}

std::vector<const Stmt *> loopsAround(const Stmt &statement, const Code &code) {
  std::vector<const Stmt *> loops;
  for (const Stmt *at = code.parentOf(statement); at; at = code.parentOf(*at))
    if (isLoop(*at))
      loops.push_back(at);
  return loops;
}

const Stmt &statementOf(const Stmt &expression, const Code &code) {
  const Stmt *parent = code.parentOf(expression);
  if (isa_and_nonnull<Expr, DeclStmt, ReturnStmt, AttributedStmt>(parent))
    return statementOf(*parent, code);
  const auto *choice = dyn_cast_or_null<IfStmt>(parent);
  const auto *loop = dyn_cast_or_null<ForStmt>(parent);
  const auto *repeat = dyn_cast_or_null<WhileStmt>(parent);
  bool isHeader =
      (choice && choice->getThen() != &expression && choice->getElse() != &expression) ||
      (loop && loop->getBody() != &expression) || (repeat && repeat->getBody() != &expression);
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the syntax tree owns statements.
  return isHeader ? statementOf(*parent, code) : expression;
}

const BinaryOperator *sumAssignedBy(const Expr *change, const VarDecl &variable) {
  const auto *assignment = dyn_cast_or_null<BinaryOperator>(change);
  const auto *sum = assignment && assignment->getOpcode() == BO_Assign
                        ? dyn_cast<BinaryOperator>(assignment->getRHS()->IgnoreParenImpCasts())
                        : nullptr;
  return sum && sum->isAdditiveOp() && variableIn(sum->getLHS()) == &variable &&
                 sum->getRHS()->getType()->isIntegerType()
             ? sum
             : nullptr;
}

bool isUnconditional(const Stmt &part, const Stmt &scope, const Code &code) {
  for (const Stmt *at = &part, *parent; at != &scope; at = parent) {
    parent = code.parentOf(*at);
    const auto *binary = dyn_cast_or_null<BinaryOperator>(parent);
    const auto *choice = dyn_cast_or_null<IfStmt>(parent);
    const auto *pick = dyn_cast_or_null<AbstractConditionalOperator>(parent);
    if (!parent || isa<SwitchStmt, WhileStmt>(parent) || (choice && choice->getCond() != at) ||
        (pick && pick->getCond() != at) ||
        (binary && binary->isLogicalOp() && binary->getLHS() != at))
      return false;
  }
  return true;
}

bool followsAssignment(const DeclRefExpr &use, const Stmt *scope, const Code &code) {
  const auto &variable = *cast<VarDecl>(use.getDecl());
  if (code.roleOf(use) == Role::Assign)
    return true;
  for (const Stmt *at = &use, *parent; at != scope && (parent = code.parentOf(*at)); at = parent) {
    const auto *loop = dyn_cast<ForStmt>(parent);
    if (loop && loop->getInit() != at && assigns(loop->getInit(), variable, code))
      return true;
    if (isa<CompoundStmt>(parent))
      for (const Stmt *earlier : parent->children()) {
        if (earlier == at)
          break;
        if (surelyAssigns(earlier, variable, code))
          return true;
      }
  }
  return false;
}

bool isDeadOutside(const VarDecl &variable, const Stmt &scope, const Code &code) {
  return llvm::all_of(code.usesOf(variable), [&](const DeclRefExpr *use) {
    if (code.encloses(&scope, *use))
      return true;
    // An assignment that `scope` may come after does not count.
    const Stmt *apart = use;
    while (code.parentOf(*apart) && !code.encloses(code.parentOf(*apart), scope))
      apart = code.parentOf(*apart);
    return code.roleOf(*use) != Role::Escape && followsAssignment(*use, apart, code);
  });
}

} // namespace warplint
