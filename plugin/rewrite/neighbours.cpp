#include "plugin/rewrite/neighbours.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

#include <set>

using namespace clang;

namespace warplint {
namespace {

/// More would cost too many registers.
constexpr int64_t maxElements = 32;

/// An index as a constant and multiples of what is not constant: `(i + 1) * 4` is 4 and 4 `i`.
struct Linear {
  std::map<llvm::FoldingSetNodeID, uint64_t> terms;
  uint64_t constant = 0;

  void add(const Expr &given, uint64_t factor, const ASTContext &ast) {
    const Expr *index = given.IgnoreParens();
    auto constantOf = [&](const Expr *part) -> std::optional<uint64_t> {
      Expr::EvalResult result;
      if (!part->EvaluateAsInt(result, ast))
        return std::nullopt;
      return result.Val.getInt().extOrTrunc(64).getZExtValue();
    };
    const auto *conversion = dyn_cast<ImplicitCastExpr>(index);
    const auto *binary = dyn_cast<BinaryOperator>(index);
    if (std::optional<uint64_t> number = constantOf(index)) {
      constant += factor * *number;
    } else if (conversion && conversion->getCastKind() == CK_IntegralCast) {
      add(*conversion->getSubExpr(), factor, ast);
    } else if (binary && binary->isAdditiveOp() && binary->getLHS()->getType()->isIntegerType()) {
      add(*binary->getLHS(), factor, ast);
      add(*binary->getRHS(), binary->getOpcode() == BO_Add ? factor : -factor, ast);
    } else if (binary && binary->getOpcode() == BO_Mul && constantOf(binary->getLHS())) {
      add(*binary->getRHS(), factor * constantOf(binary->getLHS()).value_or(0), ast);
    } else if (binary && binary->getOpcode() == BO_Mul && constantOf(binary->getRHS())) {
      add(*binary->getLHS(), factor * constantOf(binary->getRHS()).value_or(0), ast);
    } else {
      terms[shapeOf(*index, ast)] += factor;
    }
  }
};

/// Fills in the loop's parts if `counter` runs from 0 to a small constant by ones.
const ForStmt *matchLoop(const Expr &counter, Neighbour &neighbour, const Code &code,
                         const ASTContext &ast) {
  const auto *name = dyn_cast<DeclRefExpr>(counter.IgnoreParenImpCasts());
  std::optional<Counter> found = name ? counterAt(*name, code) : std::nullopt;
  if (!found)
    return nullptr;
  const auto *test = dyn_cast_or_null<BinaryOperator>(found->loop->getCond());
  const auto *step = dyn_cast<UnaryOperator>(found->step);
  Expr::EvalResult start;
  Expr::EvalResult bound;
  if (!test || test->getOpcode() != BO_LT || variableIn(test->getLHS()) != name->getDecl() ||
      !step || !step->isIncrementOp() || !found->start->EvaluateAsInt(start, ast) ||
      !start.Val.getInt().isZero() || !test->getRHS()->EvaluateAsInt(bound, ast) ||
      bound.Val.getInt() < 1 || bound.Val.getInt() > maxElements)
    return nullptr;
  neighbour.counter = &counter;
  neighbour.bound = test->getRHS();
  neighbour.count = bound.Val.getInt().getExtValue();
  return found->loop;
}

/// Whether `part` runs each time that its parent does. `loop` is known to make its turns.
bool runsWithParent(const Stmt &part, const Stmt &parent, const ForStmt *loop) {
  if (const auto *logic = dyn_cast<BinaryOperator>(&parent); logic && logic->isLogicalOp())
    return &part == logic->getLHS();
  if (isa<AbstractConditionalOperator>(parent))
    return &part == *parent.child_begin();
  if (&parent == loop)
    return &part == loop->getBody();
  return isa<Expr, DeclStmt, CompoundStmt, AttributedStmt, ReturnStmt>(parent) &&
         !isa<UnaryExprOrTypeTraitExpr>(parent);
}

struct Candidate {
  Neighbour neighbour;
  Linear index;
  const ForStmt *loop = nullptr;
};

Candidate candidateOf(const ArraySubscriptExpr &element, const Code &code, const ASTContext &ast) {
  Candidate candidate{{.element = &element, .role = code.roleOf(element)}};
  Neighbour &neighbour = candidate.neighbour;
  if (const auto *sum = dyn_cast<BinaryOperator>(element.getIdx()->IgnoreParenImpCasts());
      sum && sum->getOpcode() == BO_Add)
    for (auto [rest, counter] :
         {std::pair(sum->getLHS(), sum->getRHS()), std::pair(sum->getRHS(), sum->getLHS())})
      if (const ForStmt *loop = matchLoop(*counter, neighbour, code, ast)) {
        candidate.loop = loop;
        neighbour.rest = rest;
        break;
      }
  candidate.index.add(neighbour.start(), 1, ast);
  return candidate;
}

bool isObstacle(const Stmt &statement, unsigned depth = 0);

/// Whether a call can only compute a value from values, as `expf` does.
bool isPure(const FunctionDecl *callee, unsigned depth) {
  if (!callee || callee->isTrivial() || callee->hasAttr<ConstAttr>())
    return callee != nullptr;
  StringRef name = identifierOf(callee);
  if (isa<CXXMethodDecl>(callee) || callee->getReturnType()->isVoidType() || callee->isVariadic() ||
      !llvm::all_of(callee->parameters(),
                    [](auto *it) { return it->getType()->isArithmeticType(); }))
    return false;
  if (isSystem(*callee))
    return !name.contains("sync") && !name.contains("bar") && !name.contains("clock") &&
           !name.contains("alloc");
  bool isClean = callee->hasBody() && depth < 4;
  forEachPart(isClean ? callee->getBody() : nullptr, [&](const Stmt &part) {
    const VarDecl *variable = isa<DeclRefExpr>(part) ? variableIn(cast<Expr>(&part)) : nullptr;
    isClean &= (isa<ReturnStmt>(part) || !isObstacle(part, depth + 1)) &&
               (!variable || variable->hasLocalStorage() || variable->getType().isConstQualified());
  });
  return isClean;
}

bool isObstacle(const Stmt &statement, unsigned depth) {
  if (const auto *call = dyn_cast<CallExpr>(&statement))
    return !isPure(call->getDirectCallee(), depth);
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement))
    return !construction->getConstructor()->isTrivial();
  const auto *value = dyn_cast<Expr>(&statement);
  return (value && value->getType().isVolatileQualified()) ||
         isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt, LabelStmt, SwitchCase, AsmStmt,
             LambdaExpr, AtomicExpr, CXXNewExpr, CXXDeleteExpr>(statement);
}

bool isClear(const Stmt *statement) {
  bool isFree = true;
  forEachPart(statement, [&](const Stmt &part) {
    isFree &= !isObstacle(part) || (&part == statement && isa<ReturnStmt>(part));
  });
  return isFree;
}

} // namespace

void forEachPart(const Stmt *root, llvm::function_ref<void(const Stmt &)> visit) {
  llvm::SmallVector<const Stmt *> pending{root};
  while (!pending.empty())
    if (const Stmt *part = pending.pop_back_val(); part && !isa<PseudoObjectExpr>(part)) {
      visit(*part);
      llvm::append_range(pending, part->children());
    }
}

std::optional<Neighbours> findNeighbours(const ArraySubscriptExpr &seed, const Code &code,
                                         const ASTContext &ast) {
  Candidate first = candidateOf(seed, code, ast);
  const Stmt *own = first.loop ? static_cast<const Stmt *>(first.loop) : &seed;
  while (own && !isa_and_nonnull<CompoundStmt>(code.parentOf(*own)))
    own = code.parentOf(*own);
  if (!own || !isClear(own) || code.hasGoto(code.functionOf(seed)))
    return std::nullopt;
  const auto &block = *cast<CompoundStmt>(code.parentOf(*own));
  if (isa_and_nonnull<SwitchStmt, StmtExpr>(code.parentOf(block)))
    return std::nullopt;
  llvm::ArrayRef<const Stmt *> body(block.body_begin(), block.size());
  size_t begin = llvm::find(body, own) - body.begin();
  size_t end = begin + 1;
  while (begin > 0 && isClear(body[begin - 1]) && !isa<ReturnStmt>(body[begin - 1]))
    --begin;
  while (end < body.size() && isClear(body[end]) && !isa<ReturnStmt>(body[end - 1]))
    ++end;

  std::vector<Neighbour> members;
  std::set<int64_t> taken;
  llvm::FoldingSetNodeID base = shapeOf(*seed.getBase(), ast);
  for (size_t position = begin; position < end; ++position)
    forEachPart(body[position], [&](const Stmt &part) {
      const auto *element = dyn_cast<ArraySubscriptExpr>(&part);
      if (!element || shapeOf(*element->getBase(), ast) != base)
        return;
      auto [neighbour, index, loop] = candidateOf(*element, code, ast);
      neighbour.offset = static_cast<int64_t>(index.constant - first.index.constant);
      if (index.terms != first.index.terms || neighbour.offset > maxElements ||
          neighbour.offset < -maxElements || (loop && !code.encloses(body[position], *loop)))
        return;
      neighbour.position = position;
      const Stmt *at = element;
      while (at != body[position] && code.parentOf(*at) &&
             runsWithParent(*at, *code.parentOf(*at), loop))
        at = code.parentOf(*at);
      neighbour.isCertain = at == body[position];
      for (int64_t turn = 0; neighbour.isCertain && turn < neighbour.count; ++turn)
        taken.insert(neighbour.offset + turn);
      members.push_back(neighbour);
    });

  int64_t low = 0;
  int64_t high = 0;
  while (taken.contains(high))
    ++high;
  while (high > 0 && taken.contains(low - 1))
    --low;
  std::erase_if(members, [&](auto &it) { return it.offset < low || it.offset + it.count > high; });
  if (high - low < 2 || high - low > maxElements)
    return std::nullopt;
  llvm::ArrayRef<const Stmt *> statements =
      body.slice(members.front().position, members.back().position - members.front().position + 1);
  for (Neighbour &member : members)
    member.offset -= low;
  std::iter_swap(members.begin(), llvm::find_if(members, [](const Neighbour &it) {
                   return it.isCertain && it.offset == 0;
                 }));
  return Neighbours{statements, std::move(members), high - low};
}

} // namespace warplint
