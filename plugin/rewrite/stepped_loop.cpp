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

/// Whether `condition`, or with `isNegated` its opposite, stays false from the turn in which it
/// first is. A step of unknown size is taken to be positive.
bool staysFalse(const Expr &condition, bool isNegated, const CountedLoop &loop,
                FormReader &reader) {
  const auto *test = dyn_cast<BinaryOperator>(condition.IgnoreParenImpCasts());
  if (test && test->isLogicalOp())
    return staysFalse(*test->getLHS(), isNegated, loop, reader) &&
           staysFalse(*test->getRHS(), isNegated, loop, reader);
  QualType type = test ? test->getLHS()->getType() : QualType();
  if (!test || !test->isRelationalOp() || (!type->isIntegerType() && !type->isPointerType()))
    return false;
  Form difference = valueOf(*test->getLHS(), reader) - valueOf(*test->getRHS(), reader);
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
  bool mustGrow = (test->getOpcode() == BO_LT || test->getOpcode() == BO_LE) != isNegated;
  return growth && llvm::all_of(llvm::make_second_range(growth->terms),
                                [&](int64_t coefficient) { return (coefficient > 0) == mustGrow; });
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
  if (tested == loop.inductions.end() || !staysFalse(*condition, false, loop, reader))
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
