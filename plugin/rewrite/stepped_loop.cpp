#include "plugin/rewrite/stepped_loop.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

using namespace clang;

namespace warplint {
namespace {

Form valueOf(const Expr &operand, FormReader &reader) {
  return operand.getType()->isPointerType() ? reader.targetOf(operand).address()
                                            : reader.of(operand);
}

/// Whether `left kind right`, or with `isNegated` its opposite, stays false from the turn in which
/// it first is. A step of unknown size is taken to be positive.
bool staysFalse(const Expr &left, BinaryOperatorKind kind, const Expr &right, bool isNegated,
                const CountedLoop &loop, FormReader &reader) {
  QualType type = left.getType();
  if (!type->isIntegerType() && !type->isPointerType())
    return false;
  Form difference = valueOf(left, reader) - valueOf(right, reader);
  std::optional<Form> growth = loop.growthOf(difference, reader);
  for (const Atom *leaf : difference.leaves()) {
    auto stepped =
        llvm::find_if(loop.inductions, [&](auto &it) { return it.variable == leaf->variable; });
    // A lane that starts some steps below 0 must see that.
    if (stepped == loop.inductions.end()
            ? !loop.body.keeps(leaf)
            : stepped->decreases && (type->isUnsignedIntegerType() ||
                                     stepped->variable->getType()->isUnsignedIntegerType()))
      return false;
  }
  bool mustGrow = (kind == BO_LT || kind == BO_LE) != isNegated;
  return growth && llvm::all_of(llvm::make_second_range(growth->terms),
                                [&](int64_t coefficient) { return (coefficient > 0) == mustGrow; });
}

/// The same for a whole condition.
bool staysFalse(const Expr &condition, bool isNegated, const CountedLoop &loop,
                FormReader &reader) {
  const auto *test = dyn_cast<BinaryOperator>(condition.IgnoreParenImpCasts());
  if (test && test->isLogicalOp())
    return staysFalse(*test->getLHS(), isNegated, loop, reader) &&
           staysFalse(*test->getRHS(), isNegated, loop, reader);
  return test && test->isRelationalOp() &&
         staysFalse(*test->getLHS(), test->getOpcode(), *test->getRHS(), isNegated, loop, reader);
}

/// For `a != b`, of which one moves towards the other by one element in each turn, `<` or `>`.
std::optional<BinaryOperatorKind> orderFor(const Expr &condition, const CountedLoop &loop,
                                           FormReader &reader) {
  const auto *test = dyn_cast<BinaryOperator>(condition.IgnoreParenImpCasts());
  if (!test || test->getOpcode() != BO_NE)
    return std::nullopt;
  const Expr &left = *test->getLHS(), &right = *test->getRHS();
  int64_t unit =
      left.getType()->isPointerType() ? reader.sizeOf(left.getType()->getPointeeType()) : 1;
  std::optional<Form> growth =
      loop.growthOf(valueOf(left, reader) - valueOf(right, reader), reader);
  BinaryOperatorKind kind = growth == Form(unit) ? BO_LT : BO_GT;
  return (growth == Form(unit) || growth == Form(-unit)) &&
                 staysFalse(left, kind, right, false, loop, reader)
             ? std::optional(kind)
             : std::nullopt;
}

bool isLastOfKernel(const Stmt &statement, const Code &code) {
  const Stmt *parent = code.parentOf(statement);
  const auto *block = dyn_cast_or_null<CompoundStmt>(parent);
  if (!parent)
    return code.functionOf(statement)->hasAttr<CUDAGlobalAttr>();
  return (block ? block->body_back() == &statement : isa<IfStmt, AttributedStmt>(parent)) &&
         isLastOfKernel(*parent, code);
}

bool isHarmless(const Stmt &statement, FormReader &reader) {
  const Effects &effects = effectsOf(&statement, reader);
  return !effects.opaque && !effects.changesOuterVariable() &&
         llvm::none_of(effects.touches, [](const Touch &it) { return it.isMemory(); });
}

/// The guards at the start of the body, before anything that a turn past the end must not do.
void findExits(CountedLoop &loop, FormReader &reader) {
  for (const Stmt *statement : statementsOf(loop.turn)) {
    if (!isHarmless(*statement, reader))
      return;
    const auto *guard = dyn_cast<IfStmt>(statement);
    const Stmt *exit = guard && !guard->getElse() ? unwrapped(guard->getThen()) : nullptr;
    if (exit &&
        (isa<BreakStmt>(exit) ||
         (isa<ReturnStmt>(exit) && isLastOfKernel(*loop.statement, reader.code))) &&
        staysFalse(*guard->getCond(), /*isNegated=*/true, loop, reader))
      loop.exits.push_back(exit);
    else if (!isa<DeclStmt>(statement))
      return;
  }
}

std::optional<CountedLoop> readOtherLoop(const Stmt &statement, FormReader &reader) {
  const auto *head = dyn_cast<ForStmt>(&statement);
  const auto *repeat = dyn_cast<WhileStmt>(&statement);
  const Expr *condition = head ? head->getCond() : repeat ? repeat->getCond() : nullptr;
  if (!condition || effectsOf(condition, reader).changesMemory() ||
      effectsOf(condition, reader).changesOuterVariable())
    return std::nullopt;
  CountedLoop loop{&statement, head ? head->getBody() : repeat->getBody()};
  loop.body = effectsOf(loop.turn, reader);
  llvm::append_range(loop.body.touches, effectsOf(condition, reader).touches);
  const Effects &last = effectsOf(head ? head->getInc() : nullptr, reader);
  if (last.changesMemory())
    return std::nullopt;
  llvm::append_range(loop.body.touches, last.touches);
  loop.inductions = inductionsOf(statement, loop.body, reader);
  auto tested = llvm::find_if(loop.inductions, [&](const Induction &it) {
    return llvm::any_of(reader.code.usesOf(*it.variable),
                        [&](auto *use) { return reader.code.encloses(condition, *use); });
  });
  loop.order = orderFor(*condition, loop, reader);
  if (tested == loop.inductions.end() ||
      (!loop.order && !staysFalse(*condition, false, loop, reader)))
    return std::nullopt;
  loop.counter = tested->variable;
  loop.start = tested->start;
  loop.countsDown = tested->decreases;
  loop.atom = reader.valueOf(*loop.counter);
  loop.length = loop.atom;
  return loop;
}

} // namespace

std::optional<CountedLoop> steppedLoop(const Stmt &statement, FormReader &reader) {
  const CountedLoop *counted = countedLoop(&statement, reader);
  std::optional<CountedLoop> loop = counted ? *counted : readOtherLoop(statement, reader);
  if (loop)
    findExits(*loop, reader);
  return loop;
}

} // namespace warplint
