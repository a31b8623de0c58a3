#include "plugin/rewrite/row_rest.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace warplint {
namespace {

/// The turns of a loop that costs no more than a few statements.
constexpr int64_t shortLoop = 4;

/// What some or all lanes of a row do to memory in one statement.
struct Stage {
  const Stmt *statement;
  std::vector<Touch> touches;
  bool isFirstLane = false;
  /// If each lane takes its own turns of a loop.
  const ParallelLoop *loop = nullptr;
  /// The first lane makes it at the end of the statement, behind the shuffles.
  bool isBehind = false;
};

class Walker {
public:
  Walker(KernelDraft &kernel, RowLanes &row, llvm::ArrayRef<ParallelLoop> loops)
      : kernel(kernel), code(kernel.code), row(row), loops(loops) {
    for (const ParallelLoop &loop : loops)
      sharing.insert(code.functionOf(*loop.outer().statement));
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (size_t next = 0; next < sharing.size(); ++next)
      for (const DeclRefExpr *use : code.usesOf(*sharing[next]))
        sharing.insert(code.functionOf(*use));
  }

  void run() {
    enter(kernel.kernel);
    if (!llvm::all_of(sharing, [&](auto *it) { return entered.contains(it); }))
      kernel.refuse(nullptr, "not all lanes of a row would reach its loop");
    addWaits();
    for (const FunctionDecl *function : sharing)
      if (const Stmt *loop = loopBesideGuard(*function))
        kernel.proof.markUnsafe(loop->getBeginLoc(),
                                "each lane repeats this loop, which pays only if data often lets "
                                "the shared one run");
  }

private:
  void enter(const FunctionDecl &function) {
    if (!entered.insert(&function))
      return;
    kernel.restOnBody(function);
    visit(*function.getBody());
  }

  /// The calls in `statement` that lead to a shared loop.
  std::vector<const CallExpr *> sharingCalls(const Stmt *statement) const {
    std::vector<const CallExpr *> calls;
    walk(statement, [&](const Stmt &part) {
      if (const auto *call = dyn_cast<CallExpr>(&part);
          call && call->getDirectCallee() &&
          sharing.contains(call->getDirectCallee()->getDefinition()))
        calls.push_back(call);
      return true;
    });
    return calls;
  }

  bool shares(const Stmt &statement) const {
    return !sharingCalls(&statement).empty() || llvm::any_of(loops, [&](const ParallelLoop &it) {
      return code.encloses(&statement, *it.outer().statement);
    });
  }

  void record(Stage stage) {
    std::erase_if(stage.touches, [&](const Touch &it) {
      return !it.isMemory() || (stage.loop && llvm::any_of(stage.loop->reductions, [&](auto &own) {
                                  return own.explains(it);
                                }));
    });
    stages.push_back(std::move(stage));
  }

  bool isForOneLane(const Stmt &statement) {
    const Effects &effects = effectsOf(&statement, kernel.reader);
    return effects.changesMemory() && effects.jumps.empty() && !effects.changesOuterVariable() &&
           !isa<DeclStmt, SwitchCase, CompoundStmt>(statement) && !shares(statement);
  }

  void leaveToOneLane(llvm::ArrayRef<const Stmt *> statements) {
    Stage stage{statements.front(), {}, true};
    for (const Stmt *statement : statements)
      llvm::append_range(stage.touches, effectsOf(statement, kernel.reader).touches);
    record(std::move(stage));
    Draft::Surrounding &around = kernel.draft.around(*statements.front(), code);
    around.condition = row.lane(*statements.front()) + " == 0";
    around.last = statements.back();
  }

  void visitAll(llvm::ArrayRef<const Stmt *> statements) {
    while (!statements.empty() && !kernel.proof.isRefused()) {
      auto stores = statements.take_while([&](const Stmt *it) { return isForOneLane(*it); });
      if (stores.empty())
        visit(*statements.front());
      else
        leaveToOneLane(stores);
      statements = statements.drop_front(std::max<size_t>(stores.size(), 1));
    }
  }

  void visit(const Stmt &statement) {
    auto loop = llvm::find_if(loops, [&](auto &it) { return it.outer().statement == &statement; });
    const Effects &effects = effectsOf(&statement, kernel.reader);
    if (loop != loops.end()) {
      if (!sharingCalls(&statement).empty())
        kernel.refuse(&statement, "one loop to share lies within another");
      record({&statement, effects.touches, false, loop});
      for (const auto &[scope, update] : row.share(*loop))
        record({scope, {update}, true, nullptr, true});
    } else if (!shares(statement) && !effects.changesMemory()) {
      record({&statement, effects.touches});
    } else if (isa<CompoundStmt>(statement)) {
      visitAll(statementsOf(&statement));
    } else if (const auto *hinted = dyn_cast<AttributedStmt>(&statement)) {
      visit(*hinted->getSubStmt());
    } else if (isa<IfStmt, ForStmt, WhileStmt, DoStmt>(statement)) {
      for (const Stmt *part : statement.children())
        if (part && &statementOf(*part, code) == part &&
            !(isa<DoStmt>(statement) && isa<Expr>(part)))
          visitAll(part);
        else if (const Effects &header = effectsOf(part, kernel.reader);
                 header.changesMemory() || !sharingCalls(part).empty())
          kernel.refuse(part, "each lane of a row would repeat this");
        else
          record({&statement, header.touches});
    } else {
      visitCalls(statement, effects);
    }
  }

  /// A statement that all lanes must run, as it calls a helper with a shared loop.
  void visitCalls(const Stmt &statement, const Effects &effects) {
    std::vector<const CallExpr *> calls = sharingCalls(&statement);
    std::vector<Touch> own = effects.touches;
    std::erase_if(own, [&](const Touch &it) { return llvm::is_contained(calls, it.expression); });
    bool stores = (effects.opaque && !llvm::is_contained(calls, effects.opaque)) ||
                  llvm::any_of(own, [](const Touch &it) { return it.writes && it.isMemory(); });
    if (calls.empty() || !isa<Expr, DeclStmt, ReturnStmt>(statement) ||
        (stores && (!isa<Expr>(statement) || effects.changesOuterVariable())))
      return void(kernel.refuse(&statement, "each lane of a row would repeat this"));
    for (const CallExpr *call : calls) {
      enter(*call->getDirectCallee()->getDefinition());
      if (stores)
        hoist(*call, statement);
    }
    if (stores)
      kernel.draft.around(statement, code).condition = row.lane(statement) + " == 0";
    record({&statement, std::move(own), stores});
  }

  /// `out[i] = f(...)` becomes `const auto result = f(...); out[i] = result;`.
  void hoist(const CallExpr &call, const Stmt &statement) {
    for (const Stmt *at = code.parentOf(call); at && code.encloses(&statement, *at);
         at = code.parentOf(*at))
      if (const auto *binary = dyn_cast<BinaryOperator>(at);
          isa<AbstractConditionalOperator>(at) || sharingCalls(at).front() == at ||
          (binary && (binary->isLogicalOp() || binary->isCommaOp())))
        kernel.refuse(&call, "not all lanes of a row would reach its loop");
    if (effectsOf(&call, kernel.reader).changesMemory())
      kernel.refuse(&call, "the order of two stores would change");
    std::string name = kernel.style.fresh("row_result");
    kernel.draft.around(statement, code)
        .before.push_back("const auto " + name + " = " + kernel.draft.text(call) + ";");
    kernel.draft.replace(call, name);
  }

  /// Whether the lane that touches an element in one loop also does so in the other.
  bool isSameLane(const Stage &first, const Touch &a, const Stage &second, const Touch &b) {
    if (!first.loop || !second.loop)
      return first.isFirstLane && second.isFirstLane;
    if (&first == &second && !isRepeated(first, second))
      return true;
    const CountedLoop &one = first.loop->outer(), &other = second.loop->outer();
    if (!one.bound || !other.bound)
      return false;
    std::optional<Form> step = a.place.offset.stepOf(one.atom);
    FormReader &reader = kernel.reader;
    Form rest = a.place.offset - step.value_or(0) * one.atom;
    // An outer loop that shifts the row by a few elements hands them to other lanes.
    return step && first.loop->nest.size() + second.loop->nest.size() == 2 &&
           rest == b.place.offset - *step * other.atom &&
           one.stride(reader) == other.stride(reader) &&
           reader.of(*one.start) == reader.of(*other.start) &&
           llvm::none_of(reader.of(*one.start).leaves(),
                         [&](const Atom *it) { return isSerial(it); }) &&
           llvm::none_of(rest.leaves(),
                         [&](const Atom *it) { return isSerial(it) && rest.stepOf(it) == step; });
  }

  /// Whether it changes while a thread stays with one row.
  bool isSerial(const Atom *leaf) {
    return leaf->variable && kernel.laneStep(leaf).value_or(0) == Form(0);
  }

  /// Whether a loop runs both again for the same row.
  bool isRepeated(const Stage &first, const Stage &second) {
    return llvm::any_of(loopsAround(*first.statement, code), [&](const Stmt *outer) {
      const CountedLoop *loop = countedLoop(outer, kernel.reader);
      return code.encloses(outer, *second.statement) && (!loop || isSerial(loop->atom));
    });
  }

  /// Whether a caller may pass one array for both, as to a kernel that can work in place.
  bool mayBeAliases(const Touch &a, const Touch &b) const {
    auto isOpen = [&](const Touch &it) {
      const auto *pointer =
          dyn_cast_or_null<ParmVarDecl>(it.place.base ? it.place.base->variable : nullptr);
      return pointer && pointer->getDeclContext() == &kernel.kernel &&
             !pointer->getType().isRestrictQualified() &&
             llvm::any_of(kernel.launches, [&](const Launch &launch) {
               unsigned position = pointer->getFunctionScopeIndex();
               return position >= launch.arguments.size() ||
                      llvm::none_of(launch.arguments[position], [](const ArgumentField &field) {
                        return field.kind == ArgumentField::Kind::Allocation;
                      });
             });
    };
    return a.bytes == b.bytes && isOpen(a) && isOpen(b);
  }

  bool conflict(const Stage &first, const Stage &second) {
    auto isRepeatedByAll = [](const Stage &it) { return !it.loop && !it.isFirstLane; };
    for (const Touch &a : first.touches)
      for (const Touch &b : second.touches)
        if ((a.writes || b.writes) && !(a.isAtomic && b.isAtomic) &&
            ((first.loop || second.loop ? mayShareArray(a, b) : mayOverlap(a, b)) ||
             (&second < &first && isRepeatedByAll(second) &&
              (first.loop || (first.isFirstLane && a.place.offset == b.place.offset)) &&
              mayBeAliases(a, b))) &&
            !isSameLane(first, a, second, b))
          return true;
    return false;
  }

  /// Whether memory has a part in it, or a variable that changes and counts no loop.
  bool restsOnData(const Expr *condition) {
    Form form = condition ? kernel.reader.of(*condition) : 0;
    return form.isData() || llvm::any_of(form.leaves(), [&](const Atom *leaf) {
             return leaf->variable && !loopOf(*leaf->variable, kernel.reader);
           });
  }

  /// Whether it walks memory or computes something, other than in `skipped`.
  bool worksOutside(const Stmt &loop, llvm::ArrayRef<const Stmt *> skipped) {
    const Effects &effects = effectsOf(&loop, kernel.reader);
    return llvm::any_of(effects.touches, [&](const Touch &touch) {
      return (touch.isMemory() ? !effects.keeps(touch.place.address())
                               : touch.writes && !loopOf(*touch.place.local(), kernel.reader)) &&
             llvm::none_of(skipped,
                           [&](const Stmt *it) { return code.encloses(it, *touch.expression); });
    });
  }

  /// A loop that a thread runs for each row whatever the data, where data may skip a shared loop.
  /// Prices take every such guard to be passed.
  const Stmt *loopBesideGuard(const FunctionDecl &function) {
    std::vector<const Stmt *> repeated;
    std::vector<const IfStmt *> guards;
    walk(function.getBody(), [&](const Stmt &part) {
      if (llvm::any_of(loops, [&](auto &it) { return it.outer().statement == &part; }))
        return false;
      if (const auto *branch = dyn_cast<IfStmt>(&part); branch && restsOnData(branch->getCond()))
        guards.push_back(branch);
      const CountedLoop *loop = countedLoop(&part, kernel.reader);
      if (loop ? isSerial(loop->atom) && loop->length.constant().value_or(warpSize) > shortLoop
               : isLoop(part))
        repeated.push_back(&part);
      return true;
    });
    for (const IfStmt *guard : guards) {
      llvm::SmallVector<const Stmt *> skipped{guard->getThen()};
      if (guard->getElse())
        skipped.push_back(guard->getElse());
      if (!effectsOf(guard, kernel.reader).jumps.empty())
        if (const auto *block = dyn_cast_or_null<CompoundStmt>(code.parentOf(*guard)))
          skipped.append(llvm::find(block->body(), guard) + 1, block->body_end());
      if (llvm::any_of(skipped, [&](const Stmt *it) { return shares(*it); }))
        for (const Stmt *loop : repeated)
          if (worksOutside(*loop, skipped))
            return loop;
    }
    return nullptr;
  }

  void addWaits() {
    llvm::DenseSet<std::pair<const Stmt *, int>> waiting;
    for (const Stage &stage : stages) {
      bool waits = llvm::any_of(stages, [&](const Stage &other) {
        return (&other < &stage || isRepeated(stage, other)) && conflict(stage, other);
      });
      if (!waits || !waiting.insert({stage.statement, stage.isBehind}).second)
        continue;
      Draft::Surrounding &around = kernel.draft.around(*stage.statement, code);
      std::string wait = "__syncwarp(" + row.mask(*stage.statement) + ");";
      if (stage.isBehind)
        around.after.insert(around.after.begin(), wait);
      else
        around.before.push_back(wait);
    }
  }

  KernelDraft &kernel;
  const Code &code;
  RowLanes &row;
  llvm::ArrayRef<ParallelLoop> loops;
  /// The functions that hold a shared loop, or call one that does.
  llvm::SetVector<const FunctionDecl *> sharing, entered;
  std::vector<Stage> stages;
};

} // namespace

void shareLoops(KernelDraft &kernel, RowLanes &row, llvm::ArrayRef<ParallelLoop> loops) {
  Walker(kernel, row, loops).run();
}

} // namespace warplint
