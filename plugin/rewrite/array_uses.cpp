// Follows a shared array from its name to the places that pick an element.

#include "plugin/rewrite/shared_array.h"

#include <clang/AST/ASTContext.h>

#include <numeric>

using namespace clang;

namespace warplint {
namespace {

/// Of helpers that hand an array on, which may be recursive.
constexpr unsigned mostAliases = 256;

class ArrayFollower {
public:
  ArrayFollower(SharedArray &array, Proof &proof)
      : array(array), code(proof.subject.codeOf(*array.kernel)), proof(proof),
        ast(proof.subject.ast) {}

  /// `value` is what the steps of `use` lead to, or a pointer to its start.
  void follow(const Expr &value, ElementUse use) {
    const Stmt *user = code.parentOf(value);
    const auto *call = dyn_cast_or_null<CallExpr>(user);
    const auto *sum = dyn_cast_or_null<BinaryOperator>(user);
    const VarDecl *variable = call ? parameterFor(*call, value) : code.initialisedBy(value);
    bool isRow = use.steps.size() + 1 == array.extents.size();
    if (const auto *retyped = dyn_cast_or_null<ExplicitCastExpr>(user);
        retyped && retyped->getType()->isPointerType() &&
        !retyped->getType()->getPointeeType()->isIncompleteType())
      use.alignment = std::max<uint64_t>(
          use.alignment,
          ast.getTypeAlignInChars(retyped->getType()->getPointeeType()).getQuantity());
    if (keepsStart(user))
      return follow(*cast<Expr>(user), std::move(use));
    if (const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(user))
      return step(*element, element->getType(), std::move(use));
    if (isRow && sum && sum->getOpcode() == BO_Add && sum->getLHS() == &value)
      return step(lastOfSum(*sum), value.getType()->getPointeeType(), std::move(use));
    if (variable && !isSystem(*variable) && isAlias(*variable, value))
      return followAlias(*variable, value, use);
    if (isa_and_nonnull<ReturnStmt>(user) && code.functionOf(value))
      return followReturn(*code.functionOf(value), use);
    if (isa_and_nonnull<LambdaExpr>(user) && code.isPlainCapture(value))
      return;
    if (!isRow || !value.getType()->isPointerType())
      array.wholeUse = use.name->getLocation();
    followElement(value, use, *array.kernel, proof);
    array.uses.push_back(std::move(use));
  }

private:
  bool keepsStart(const Stmt *user) const {
    const auto *conversion = dyn_cast_or_null<CastExpr>(user);
    if (!conversion)
      return isa_and_nonnull<ParenExpr, ExprWithCleanups>(user);
    return llvm::is_contained({CK_NoOp, CK_ArrayToPointerDecay, CK_LValueToRValue,
                               CK_UserDefinedConversion, CK_AddressSpaceConversion},
                              conversion->getCastKind()) ||
           (conversion->getCastKind() == CK_BitCast && array.isFlat());
  }

  /// `row + a + b` takes one step, by `a + b`.
  const BinaryOperator &lastOfSum(const BinaryOperator &sum) const {
    const auto *next = dyn_cast_or_null<BinaryOperator>(code.parentOf(sum));
    return next && next->isAdditiveOp() && next->getType()->isPointerType() &&
                   next->getLHS() == &sum
               ? lastOfSum(*next)
               : sum;
  }

  void step(const Expr &part, QualType type, ElementUse use) {
    use.steps.push_back(&part);
    if (use.steps.size() < array.extents.size())
      return follow(part, std::move(use));
    use.stepBytes = ast.getTypeSizeInCharsIfKnown(type).value_or(CharUnits::One()).getQuantity();
    followElement(part, use, *array.kernel, proof);
    array.uses.push_back(std::move(use));
  }

  bool isAlias(const VarDecl &variable, const Expr &value) const {
    return array.aliases.size() < mostAliases && !isa<DecompositionDecl>(variable) &&
           (variable.getType()->isReferenceType()
                ? value.getType()->isArrayType()
                : variable.getType()->isPointerType() && code.isUnchanged(variable));
  }

  void followAlias(const VarDecl &variable, const Expr &value, const ElementUse &use) {
    array.aliases.push_back({&variable, &value});
    proof.restOnAllUses(variable);
    for (const DeclRefExpr *name : code.usesOf(variable))
      follow(*name, use);
  }

  void followReturn(const FunctionDecl &function, const ElementUse &use) {
    if (!returning.insert(&function).second)
      return;
    if (function.getIdentifier())
      proof.restOnAllUses(function);
    for (const CallExpr *call : code.calls)
      if (declaresSameEntity(call->getDirectCallee(), &function))
        follow(*call, use);
      else if (!call->getDirectCallee())
        array.wholeUse = use.name->getLocation();
    returning.erase(&function);
  }

  SharedArray &array;
  const Code &code;
  Proof &proof;
  const ASTContext &ast;
  llvm::DenseSet<const FunctionDecl *> returning;
};

} // namespace

uint64_t SharedArray::unit() const {
  uint64_t common = 0;
  for (const ElementUse &use : uses)
    common = std::gcd(common, use.stepBytes);
  return common != 0 ? common : elementBytes;
}

uint64_t SharedArray::alignment() const {
  uint64_t strictest = 1;
  for (const ElementUse &use : uses)
    strictest = std::max(strictest, use.alignment);
  return strictest / std::gcd(strictest, unit());
}

SharedArray describeArray(const VarDecl &variable, const FunctionDecl &kernel, Proof &proof) {
  const ASTContext &ast = proof.subject.ast;
  SharedArray array{&kernel, &variable};
  QualType type = variable.getType();
  for (; const ArrayType *dimension = ast.getAsArrayType(type);
       type = dimension->getElementType()) {
    const auto *fixed = dyn_cast<ConstantArrayType>(dimension);
    array.extents.push_back(fixed ? fixed->getZExtSize() : 0);
  }
  array.elementBytes = std::max<uint64_t>(ast.getTypeSizeInChars(type).getQuantity(), 1);
  ArrayFollower follower(array, proof);
  for (const DeclRefExpr *name : proof.subject.codeOf(kernel).usesOf(variable))
    if (array.extents.empty())
      followElement(*name, array.uses.emplace_back(ElementUse{name}), kernel, proof);
    else
      follower.follow(*name, {name});
  return array;
}

} // namespace warplint
