#include "plugin/rewrite/parallel_loop.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace warplint {
namespace {

/// Whether each turn gives `variable` its value anew, and the last value is not used.
bool isScratch(const VarDecl &variable, const CountedLoop &loop, const Code &code) {
  const Stmt *body = loop.turn;
  return variable.getType()->isScalarType() && isDeadOutside(variable, *loop.statement, code) &&
         llvm::all_of(code.usesOf(variable), [&](const DeclRefExpr *use) {
           return !code.encloses(body, *use) || followsAssignment(*use, body, code);
         });
}

/// Whether `other` meets the element that `store` writes only in the same turn.
bool staysInTurn(const Touch &store, const Touch &other, const CountedLoop &loop,
                 FormReader &reader) {
  std::optional<Form> step = loop.growthOf(store.place.address(), reader);
  if (!step || *step == Form(0) || store.bytes == 0 || other.bytes == 0 ||
      loop.growthOf(other.place.address(), reader) != step)
    return false;
  Form apart = other.place.offset - store.place.offset;
  std::optional<int64_t> distance = apart.constant(), stride = step->constant();
  if (!distance || !stride)
    return !apart.isData();
  // `x[i]` and `x[i + half]` never meet while `i < half`.
  int64_t turns = std::abs(*distance / *stride);
  return turns == 0 || turns >= loop.length.constant().value_or(INT64_MAX);
}

/// Whether nothing reads what `loop` leaves in `variable`.
bool endsWith(const VarDecl &variable, const CountedLoop &loop, FormReader &reader) {
  const Code &code = reader.code;
  const SourceManager &sources = reader.ast.getSourceManager();
  auto declares = [&](const Stmt *outer) {
    const auto *around = dyn_cast<ForStmt>(outer);
    return effectsOf(around ? around->getBody() : outer, reader).declared.contains(&variable);
  };
  return isDeadOutside(variable, *loop.statement, code) ||
         (llvm::all_of(loopsAround(*loop.statement, code), declares) &&
          llvm::all_of(code.usesOf(variable), [&](const DeclRefExpr *use) {
            return code.roleOf(*use) != Role::Escape &&
                   !sources.isBeforeInTranslationUnit(loop.statement->getEndLoc(),
                                                      use->getLocation());
          }));
}

} // namespace

std::variant<ParallelLoop, Dependence> asParallel(std::vector<CountedLoop> nest,
                                                  FormReader &reader) {
  ParallelLoop parallel{std::move(nest)};
  const CountedLoop &outer = parallel.outer();
  const Effects &body = outer.body;
  for (const CountedLoop &loop : parallel.nest) {
    for (const Stmt *jump : loop.body.jumps)
      if (!isa<ContinueStmt>(jump) && !llvm::is_contained(loop.exits, jump))
        return Dependence{jump, "the loop may end early"};
    if (!loop.bound)
      continue;
    if (reader.ast.getTypeSize(loop.counter->getType()) < 32)
      return Dependence{loop.statement, "the loop's counter is narrow, and could overflow"};
    if (!isDeadOutside(*loop.counter, *loop.statement, reader.code))
      return Dependence{loop.statement, "the loop's counter is used after it"};
  }
  if (body.opaque)
    return Dependence{body.opaque, "the turns of the loop have effects whose order matters"};

  parallel.reductions = reductionsOf(outer, reader);
  if (const auto exit = llvm::find_if(outer.exits, llvm::IsaPred<ReturnStmt>);
      exit != outer.exits.end() && !parallel.reductions.empty())
    return Dependence{*exit, "the loop may end early"};
  auto isReduced = [&](const Touch &touch) {
    return llvm::any_of(parallel.reductions, [&](auto &it) { return it.explains(touch); });
  };
  for (const Induction &induction : outer.inductions)
    if (parallel.nest.size() == 1 && endsWith(*induction.variable, outer, reader) &&
        llvm::none_of(parallel.reductions,
                      [&](auto &it) { return it.place.local() == induction.variable; }))
      parallel.inductions.push_back(induction);
  auto isStepped = [&](const VarDecl *variable) {
    return llvm::any_of(parallel.inductions, [&](auto &it) { return it.variable == variable; });
  };
  for (const Touch &store : body.touches) {
    const VarDecl *local = store.place.local();
    if (!store.writes || isReduced(store) || (local && body.declared.contains(local)))
      continue;
    if (local) {
      if (!isStepped(local) && (!reader.code.encloses(outer.turn, *store.expression) ||
                                !isScratch(*local, outer, reader.code)))
        return Dependence{store.expression, "each turn of the loop needs the '" +
                                                local->getNameAsString() + "' of the one before"};
      continue;
    }
    for (const Touch &other : body.touches) {
      if (!other.isMemory() || !mayShareArray(store, other))
        continue;
      bool commute = store.isAtomic && other.isAtomic && reader.code.isDiscarded(*store.expression);
      // An offset that is made of what the body loads or changes may be the same in two turns.
      bool isPlain =
          store.place.base &&
          (body.keeps(store.place.base) || isStepped(store.place.base->variable)) &&
          llvm::all_of(store.place.offset.leaves(), [&](const Atom *leaf) {
            return body.keeps(leaf) || isStepped(leaf->variable) || loopOf(*leaf->variable, reader);
          });
      if (!commute && (!isPlain || !llvm::all_of(parallel.nest, [&](const CountedLoop &loop) {
            return staysInTurn(store, other, loop, reader);
          })))
        return Dependence{other.expression, "one turn of the loop may use what another stores"};
    }
  }
  return parallel;
}

std::optional<int64_t> strideIn(const CountedLoop &loop, const Touch &touch, FormReader &reader) {
  std::optional<Form> step = loop.growthOf(touch.place.address(), reader);
  return step ? step->constant() : std::nullopt;
}

} // namespace warplint
