#include "plugin/rewrite/contraction.h"

#include "plugin/lower/reach.h"

using namespace clang;

namespace warplint {
namespace {

/// The variable that holds `object`, or the array or struct that does.
const VarDecl *holderOf(const Expr &given) {
  const Expr *object = given.IgnoreParenImpCasts();
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(object))
    return holderOf(*element->getBase());
  if (const auto *member = dyn_cast<MemberExpr>(object))
    return holderOf(*member->getBase());
  return variableIn(object);
}

class ProductFinder {
public:
  explicit ProductFinder(const Code &code) : code(code) {}

  bool mayBeProduct(const Expr &given) {
    const Expr *value = given.IgnoreParenCasts();
    if (!value->getType()->isRealFloatingType() || !seen.insert(value).second)
      return false;
    if (const auto *binary = dyn_cast<BinaryOperator>(value))
      return binary->getOpcode() == BO_Assign || binary->isCommaOp()
                 ? mayBeProduct(*binary->getRHS())
                 : llvm::is_contained({BO_Mul, BO_Div, BO_MulAssign, BO_DivAssign},
                                      binary->getOpcode());
    if (const auto *unary = dyn_cast<UnaryOperator>(value))
      return mayBeProduct(*unary->getSubExpr());
    if (const auto *choice = dyn_cast<ConditionalOperator>(value))
      return mayBeProduct(*choice->getTrueExpr()) || mayBeProduct(*choice->getFalseExpr());
    if (const auto *call = dyn_cast<CallExpr>(value))
      return !call->getDirectCallee() || !isSystem(*call->getDirectCallee());
    const VarDecl *holder = holderOf(*value);
    return holder && mayHoldProduct(*holder);
  }

private:
  bool mayHoldProduct(const VarDecl &variable) {
    std::vector<const Expr *> sources;
    if (const auto *parameter = dyn_cast<ParmVarDecl>(&variable))
      sources = code.argumentsFor(*parameter).value_or(sources);
    else if (const auto *list = dyn_cast_or_null<InitListExpr>(variable.getInit()))
      llvm::append_range(sources, list->inits());
    else if (variable.getInit())
      sources.push_back(variable.getInit());
    for (const DeclRefExpr *use : code.usesOf(variable)) {
      const Stmt *user = code.userPastCasts(*use);
      while (isa_and_nonnull<ArraySubscriptExpr, MemberExpr>(user))
        user = code.userPastCasts(*user);
      if (const auto *change = dyn_cast_or_null<BinaryOperator>(user);
          change && change->isAssignmentOp() && holderOf(*change->getLHS()) == &variable)
        sources.push_back(change);
    }
    return llvm::any_of(sources, [&](const Expr *source) { return mayBeProduct(*source); });
  }

  const Code &code;
  llvm::DenseSet<const Expr *> seen;
};

} // namespace

const Expr *findSumOfProducts(const Code &code) {
  const Expr *found = nullptr;
  for (const Decl *definition : code.definitions)
    if (!isSystem(*definition))
      forEachStatement(*definition, [&](const Stmt &statement) {
        const auto *sum = dyn_cast<BinaryOperator>(&statement);
        if (!found && sum &&
            llvm::is_contained({BO_Add, BO_Sub, BO_AddAssign, BO_SubAssign}, sum->getOpcode()) &&
            ProductFinder(code).mayBeProduct(*sum->getLHS()) &&
            ProductFinder(code).mayBeProduct(*sum->getRHS()))
          found = sum;
      });
  return found;
}

} // namespace warplint
