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
  } else {
    return std::nullopt;
  }
  int64_t unit = type->isPointerType() ? reader.sizeOf(type->getPointeeType()) : 1;
  found.step = (found.amount ? reader.of(*found.amount) : 1) * (found.decreases ? -unit : unit);
  return found;
}

} // namespace

std::vector<Induction> inductionsOf(const ForStmt &statement, const Effects &effects,
                                    FormReader &reader) {
  std::vector<Induction> all;
  for (const Touch &store : effects.touches) {
    std::optional<Induction> found = store.writes ? readChange(store, reader) : std::nullopt;
    if (!found || effects.declared.contains(found->variable) || !effects.keeps(found->step) ||
        found->step.isData() || loopsAround(*found->change, reader.code).front() != &statement ||
        !isUnconditional(*found->change, statement, reader.code) ||
        (!effects.jumps.empty() && !reader.code.encloses(statement.getInc(), *found->change)))
      continue;
    if (llvm::count_if(effects.touches, [&](const Touch &it) {
          return it.writes && it.place.local() == found->variable;
        }) == 1)
      all.push_back(std::move(*found));
  }
  return all;
}

} // namespace warplint
