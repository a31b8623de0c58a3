#include "plugin/rewrite/control.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace warplint {
namespace {

/// Whether `part` runs each time that `clause` does: it is the clause, or an operand of its commas.
bool isPartOf(const Stmt *clause, const Stmt &part, const Code &code) {
  if (clause == &part)
    return true;
  const auto *comma = dyn_cast_or_null<BinaryOperator>(code.parentOf(part));
  return comma && comma->isCommaOp() && isPartOf(clause, *comma, code);
}

std::optional<Counter> counterOf(const ForStmt &loop, const VarDecl &variable, const Code &code) {
  Counter counter{&loop};
  if (variable.getInit() && code.encloses(loop.getInit(), *variable.getInit()))
    counter.start = variable.getInit();
  for (const DeclRefExpr *use : code.usesOf(variable)) {
    Role role = code.roleOf(*use);
    // A lambda may be called from anywhere.
    if (role == Role::Escape || (role != Role::Read && use->refersToEnclosingVariableOrCapture()))
      return std::nullopt;
    if (role == Role::Read || !code.encloses(&loop, *use))
      continue;
    const auto *change = cast<Expr>(code.userOf(*use));
    if (role == Role::Assign && !counter.start && isPartOf(loop.getInit(), *change, code))
      counter.start = cast<BinaryOperator>(change)->getRHS();
    else if (role == Role::Update && !counter.step && isPartOf(loop.getInc(), *change, code))
      counter.step = change;
    else
      return std::nullopt;
  }
  return counter.start && counter.step ? std::optional(counter) : std::nullopt;
}

/// The jump that `statement` ends in; or null.
const Stmt *exitOf(const Stmt *statement) {
  if (const auto *block = dyn_cast_or_null<CompoundStmt>(statement))
    return exitOf(block->body_back());
  return isa_and_nonnull<ReturnStmt, ContinueStmt, BreakStmt>(statement) ? statement : nullptr;
}

llvm::CmpInst::Predicate predicateOf(const BinaryOperator &comparison) {
  using llvm::CmpInst;
  bool isSigned = comparison.getLHS()->getType()->isSignedIntegerOrEnumerationType();
  switch (comparison.getOpcode()) {
  case BO_LT:
    return isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
  case BO_LE:
    return isSigned ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE;
  case BO_GT:
    return isSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT;
  case BO_GE:
    return isSigned ? CmpInst::ICMP_SGE : CmpInst::ICMP_UGE;
  default:
    return comparison.getOpcode() == BO_EQ ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE;
  }
}

void addGuards(const Expr *condition, bool holds, const Code &code, std::vector<Guard> &guards) {
  if (!condition)
    return;
  condition = condition->IgnoreParenImpCasts();
  if (const auto *negation = dyn_cast<UnaryOperator>(condition);
      negation && negation->getOpcode() == UO_LNot)
    return addGuards(negation->getSubExpr(), !holds, code, guards);
  if (const VarDecl *flag = variableIn(condition);
      flag && !isa<ParmVarDecl>(flag) && flag->getType()->isBooleanType() &&
      code.isUnchanged(*flag) && !code.encloses(flag->getInit(), *condition))
    return addGuards(flag->getInit(), holds, code, guards);
  const auto *binary = dyn_cast<BinaryOperator>(condition);
  if (!binary)
    return;
  const Expr *left = binary->getLHS();
  const Expr *right = binary->getRHS();
  if (binary->getOpcode() == (holds ? BO_LAnd : BO_LOr)) {
    addGuards(left, holds, code, guards);
    addGuards(right, holds, code, guards);
  } else if ((binary->isRelationalOp() || binary->isEqualityOp()) &&
             left->getType()->isIntegralOrEnumerationType()) {
    llvm::CmpInst::Predicate predicate = predicateOf(*binary);
    predicate = holds ? predicate : llvm::CmpInst::getInversePredicate(predicate);
    if (isStable(*left, code))
      guards.push_back({binary, left, predicate, right});
    if (isStable(*right, code))
      guards.push_back({binary, right, llvm::CmpInst::getSwappedPredicate(predicate), left});
  }
}

void addGuardsAfter(const Stmt &statement, const Code &code, std::vector<Guard> &guards) {
  const auto *choice = dyn_cast<IfStmt>(&statement);
  const Stmt *exit = choice ? exitOf(choice->getThen()) : nullptr;
  if (!exit)
    return;
  size_t first = guards.size();
  addGuards(choice->getCond(), false, code, guards);
  for (Guard &guard : llvm::drop_begin(guards, first))
    guard.exit = exit;
}

} // namespace

std::optional<Counter> counterAt(const DeclRefExpr &use, const Code &code) {
  const auto *variable = dyn_cast<VarDecl>(use.getDecl());
  if (!variable || !variable->hasLocalStorage() || !variable->getType()->isIntegerType() ||
      code.hasGoto(code.functionOf(use)))
    return std::nullopt;
  const Stmt *child = &use;
  for (const Stmt *at = code.parentOf(use); at; child = at, at = code.parentOf(*at))
    if (const auto *loop = dyn_cast<ForStmt>(at);
        loop && (child == loop->getBody() || child == loop->getCond()))
      if (std::optional<Counter> counter = counterOf(*loop, *variable, code))
        return counter;
  return std::nullopt;
}

bool isStable(const Expr &expression, const Code &code) {
  if (const auto *name = dyn_cast<DeclRefExpr>(&expression)) {
    const auto *variable = dyn_cast<VarDecl>(name->getDecl());
    if (!variable)
      return !isa<BindingDecl>(name->getDecl());
    return name->isNonOdrUse() == NOUR_Constant || code.isUnchanged(*variable) ||
           counterAt(*name, code);
  }
  if (const auto *property = dyn_cast<PseudoObjectExpr>(&expression)) {
    const auto *member = dyn_cast<MSPropertyRefExpr>(property->getSyntacticForm());
    return member && threadVariableOf(*member);
  }
  const auto *unary = dyn_cast<UnaryOperator>(&expression);
  if (unary && unary->getOpcode() == UO_Deref)
    return false;
  return isa<IntegerLiteral, UnaryExprOrTypeTraitExpr, SubstNonTypeTemplateParmExpr, ConstantExpr>(
             expression) ||
         (isa<ParenExpr, CastExpr, UnaryOperator, BinaryOperator, ConditionalOperator>(
              expression) &&
          llvm::all_of(expression.children(),
                       [&](const Stmt *child) { return isStable(*cast<Expr>(child), code); }));
}

std::vector<Guard> guardsAt(const Stmt &place, const Code &code) {
  std::vector<Guard> guards;
  if (code.hasGoto(code.functionOf(place)))
    return guards;
  const Stmt *child = &place;
  for (const Stmt *at = code.parentOf(place); at; child = at, at = code.parentOf(*at)) {
    auto add = [&](const Expr *condition, const Stmt *ifTrue, const Stmt *ifFalse = nullptr) {
      if (child == ifTrue || child == ifFalse)
        addGuards(condition, child == ifTrue, code, guards);
    };
    if (const auto *choice = dyn_cast<IfStmt>(at))
      add(choice->getCond(), choice->getThen(), choice->getElse());
    else if (const auto *select = dyn_cast<ConditionalOperator>(at))
      add(select->getCond(), select->getTrueExpr(), select->getFalseExpr());
    else if (const auto *counted = dyn_cast<ForStmt>(at))
      add(counted->getCond(), counted->getBody());
    else if (const auto *loop = dyn_cast<WhileStmt>(at))
      add(loop->getCond(), loop->getBody());
    else if (const auto *logic = dyn_cast<BinaryOperator>(at); logic && logic->isLogicalOp())
      add(logic->getLHS(), logic->getOpcode() == BO_LAnd ? logic->getRHS() : nullptr,
          logic->getOpcode() == BO_LOr ? logic->getRHS() : nullptr);
    else if (isa<CompoundStmt>(at) && !isa_and_nonnull<SwitchStmt>(code.parentOf(*at)))
      for (auto sibling = at->child_begin(); *sibling != child; ++sibling)
        addGuardsAfter(**sibling, code, guards);
  }
  return guards;
}

llvm::FoldingSetNodeID shapeOf(const Expr &expression, const ASTContext &ast) {
  llvm::FoldingSetNodeID shape;
  expression.IgnoreParens()->Profile(shape, ast, /*Canonical=*/false);
  return shape;
}

} // namespace warplint
