// A vector access makes its loads earlier and its stores later, past whatever the statements do in
// between.

#include "plugin/rewrite/neighbours.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

using namespace clang;

namespace warplint {
namespace {

void checkCoverage(const Neighbours &run, Proof &proof) {
  SourceLocation at = run.members.front().element->getBeginLoc();
  if (run.stores() && isa<ReturnStmt>(run.statements.back()))
    proof.refuse(at, "the function returns before the vector could be stored");
  if (run.stores() && run.covered(/*byStores=*/true, /*withGuards=*/true) != run.count)
    proof.refuse(at, "a vector would store elements that the code does not");
  // Past the end of the array, only the first elements are loaded or stored.
  for (const Neighbour &member : run.members)
    if (!member.guard &&
        member.offset + member.count > run.covered(member.writes, /*withGuards=*/false))
      proof.refuse(member.element->getBeginLoc(), "this access lacks the guard of its neighbours");
}

bool isKernelPointer(const Atom &base) {
  return base.kind == Atom::Kind::Value && isa<ParmVarDecl>(base.variable) &&
         cast<Decl>(base.variable->getDeclContext())->hasAttr<CUDAGlobalAttr>();
}

/// For two different arrays.
void checkApart(const Atom *one, const Atom *other, const Touch &touch, const FunctionDecl &kernel,
                Proof &proof) {
  auto isVariable = [](const Atom *base) { return base && base->kind == Atom::Kind::Storage; };
  auto isArgument = [](const Atom *base) { return base && isKernelPointer(*base); };
  auto isRestricted = [&](const Atom *base) {
    return isArgument(base) && base->variable->getType().isRestrictQualified();
  };
  if (!isArgument(one))
    std::swap(one, other);
  // All arrays of dynamic shared memory start at one place.
  if (isVariable(one) && isVariable(other) &&
      !(one->variable->hasExternalStorage() && other->variable->hasExternalStorage()))
    return;
  if (isArgument(one) && (isArgument(other) || isVariable(other))) {
    if (isRestricted(one) || isRestricted(other) || other->variable->hasAttr<CUDASharedAttr>())
      return;
    // The runs that compare both kernels pass what the launches pass, also one buffer twice.
    if (isArgument(other)) {
      proof.needsAllLaunches = true;
      proof.restOnLaunches(kernel);
      for (const LaunchSite &site : proof.subject.mentionsOf(kernel).launches)
        for (const Atom *base : {one, other})
          proof.in(*site.subject)
              .restOn(
                  *site.call->getArg(cast<ParmVarDecl>(base->variable)->getFunctionScopeIndex()));
      return;
    }
  }
  proof.markUnsafe(touch.expression->getBeginLoc(),
                   "changes the order of accesses that may overlap");
}

/// Nothing else in the statements may touch the same bytes, unless both only read.
void checkOrder(const Neighbours &run, const FunctionDecl &kernel, FormReader &reader,
                Proof &proof) {
  // The last statement stores only after all its loads.
  const auto *last = dyn_cast<BinaryOperator>(run.statements.back());
  const Expr *later =
      !run.stores() && last && last->isAssignmentOp() ? last->getLHS()->IgnoreParens() : nullptr;
  for (const Stmt *statement : run.statements) {
    const Effects &effects = effectsOf(statement, reader);
    if (!effects.keeps(run.start.address()) || llvm::any_of(run.members, [&](auto &it) {
          return it.guard && !effects.keeps(it.guard->passing);
        }))
      proof.refuse(statement->getBeginLoc(), "the address may change between the accesses");
    for (const Touch &touch : effects.touches) {
      if (!touch.isMemory() || touch.expression == later || (!touch.writes && !run.stores()) ||
          (!touch.isInCallee && llvm::any_of(run.members, [&](const Neighbour &it) {
            return it.element == touch.expression;
          })))
        continue;
      proof.restOn(*touch.expression);
      std::optional<int64_t> distance = (touch.place.offset - run.start.offset).constant();
      if (touch.place.base != run.start.base)
        checkApart(run.start.base, touch.place.base, touch, kernel, proof);
      else if (!distance || touch.bytes == 0 ||
               (std::cmp_less(*distance, run.count * run.elementBytes) &&
                *distance + static_cast<int64_t>(touch.bytes) > 0))
        proof.refuse(touch.expression->getBeginLoc(),
                     "this access to the same array stands between them");
    }
  }
}

} // namespace

void checkMerge(const Neighbours &run, const FunctionDecl &kernel, FormReader &reader,
                Proof &proof) {
  checkCoverage(run, proof);
  checkOrder(run, kernel, reader, proof);
  SourceRange span(run.statements.front()->getBeginLoc(), run.statements.back()->getEndLoc());
  if (proof.subject.leftOut.varies(span))
    proof.refuse(span.getBegin(), "conditional code stands between the accesses");
  proof.restOnMacrosIn(span);
  for (const Neighbour &member : run.members)
    for (const Expr *part :
         {member.element, member.bound, member.guard ? member.guard->index : nullptr})
      if (part)
        proof.restOn(*part);
  for (const Stmt *statement : run.statements)
    walk(statement, [&](const Stmt &part) {
      if (const auto *call = dyn_cast<CallExpr>(&part))
        proof.restOn(*call->getCallee());
      return true;
    });
}

} // namespace warplint
