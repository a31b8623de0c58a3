#include "plugin/rewrite/inductions.h"

#include "plugin/rewrite/counted_loop.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace warplint {
namespace {

std::optional<Induction> readChange(const Touch &store, FormReader &reader) {
  Induction found{variableIn(store.expression),
                  dyn_cast_or_null<Expr>(reader.code.userOf(*store.expression))};
  QualType type = store.expression->getType();
  if (!found.variable || found.variable != store.place.local() || store.isInCallee ||
      (!type->isPointerType() && (!type->isIntegerType() || reader.ast.getTypeSize(type) < 32)))
    return std::nullopt;
  const auto *step = dyn_cast_or_null<UnaryOperator>(found.change);
  const auto *update = dyn_cast_or_null<CompoundAssignOperator>(found.change);
  if (step && step->isIncrementDecrementOp()) {
    found.decreases = step->isDecrementOp();
  } else if (update && llvm::is_contained({BO_AddAssign, BO_SubAssign}, update->getOpcode()) &&
             update->getRHS()->getType()->isIntegerType()) {
    found.decreases = update->getOpcode() == BO_SubAssign;
    found.amount = update->getRHS();
  } else if (const BinaryOperator *sum = sumAssignedBy(found.change, *found.variable)) {
    found.decreases = sum->getOpcode() == BO_Sub;
    found.amount = sum->getRHS();
  } else {
    return std::nullopt;
  }
  int64_t unit = type->isPointerType() ? reader.sizeOf(type->getPointeeType()) : 1;
  found.step = (found.amount ? reader.of(*found.amount) : 1) * (found.decreases ? -unit : unit);
  return found;
}

/// What `first`, the first part of a loop's head, gives `variable`.
const Expr *startIn(const Stmt *first, const VarDecl &variable) {
  if (const auto *declarations = dyn_cast_or_null<DeclStmt>(first))
    return llvm::is_contained(declarations->decls(), &variable) &&
                   variable.getInitStyle() == VarDecl::CInit
               ? variable.getInit()
               : nullptr;
  const auto *binary = dyn_cast_or_null<BinaryOperator>(first);
  if (binary && binary->isCommaOp()) {
    const Expr *last = startIn(binary->getRHS(), variable);
    return last ? last : startIn(binary->getLHS(), variable);
  }
  return binary && binary->getOpcode() == BO_Assign && variableIn(binary->getLHS()) == &variable
             ? binary->getRHS()
             : nullptr;
}

} // namespace

std::vector<Induction> inductionsOf(const Stmt &statement, const Effects &effects,
                                    FormReader &reader) {
  const auto *head = dyn_cast<ForStmt>(&statement);
  const Stmt *first = head ? head->getInit() : nullptr, *last = head ? head->getInc() : nullptr;
  const Stmt &body = *(head ? head->getBody() : cast<WhileStmt>(statement).getBody());
  std::vector<Induction> all;
  for (const Touch &store : effects.touches) {
    std::optional<Induction> found = store.writes ? readChange(store, reader) : std::nullopt;
    if (!found || effects.declared.contains(found->variable) || !effects.keeps(found->step) ||
        found->step.isData() || loopsAround(*found->change, reader.code).front() != &statement ||
        (reader.code.encloses(last, *found->change)
             ? !isUnconditional(*found->change, *last, reader.code)
             : !isUnconditional(*found->change, body, reader.code) ||
                   llvm::any_of(effects.jumps, llvm::IsaPred<ContinueStmt>)))
      continue;
    found->start = startIn(first, *found->variable);
    // The lanes' starts differ, so none may go into another variable.
    if (llvm::any_of(reader.code.usesOf(*found->variable),
                     [&](const DeclRefExpr *use) {
                       return reader.code.encloses(first, *use) &&
                              (!found->start || reader.code.roleOf(*use) != Role::Assign);
                     }) ||
        (!found->start && effectsOf(first, reader).changes(*found->variable)))
      continue;
    if (llvm::count_if(effects.touches, [&](const Touch &it) {
          return it.writes && it.place.local() == found->variable;
        }) == 1)
      all.push_back(std::move(*found));
  }
  return all;
}

} // namespace warplint
