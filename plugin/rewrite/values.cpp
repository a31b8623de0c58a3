#include "plugin/rewrite/values.h"

#include "plugin/rewrite/left_out.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;
using llvm::APInt;
using llvm::ConstantRange;

namespace warplint {
namespace {

/// Past either, a value is anything. They end recursion, and bound the work for one question.
constexpr unsigned maxDepth = 64;
constexpr unsigned maxSteps = 4000;

constexpr std::array<uint32_t, 3> maxBlock{1024, 1024, 64};
constexpr std::array<uint32_t, 3> maxGrid{0x7fffffff, 65535, 65535};

bool isSigned(const Expr &expression) {
  return expression.getType()->isSignedIntegerOrEnumerationType();
}

/// The operand of a cast from one integer to another.
const Expr *operandOfCast(const Expr &expression) {
  const auto *cast = dyn_cast<CastExpr>(&expression);
  return cast && llvm::is_contained({CK_LValueToRValue, CK_NoOp, CK_IntegralCast},
                                    cast->getCastKind())
             ? cast->getSubExpr()
             : nullptr;
}

} // namespace

Value Values::any(QualType type) const {
  return Value::any(type->isIntegralOrEnumerationType() ? ast.getIntWidth(type) : 64);
}

Value Values::of(const Expr &integer) {
  if (depth == 0)
    steps = 0;
  std::vector<Guard> here = guardsAt(integer, code);
  std::erase_if(here, [&](const Guard &guard) {
    return leftOut.mayBeAbsent(guard.comparison->getExprLoc(), integer.getExprLoc()) ||
           (guard.exit && leftOut.mayBeAbsent(guard.exit->getBeginLoc(), integer.getExprLoc()));
  });
  llvm::SaveAndRestore outer(guards, std::move(here));
  premises.statements.insert(&integer);
  return evaluate(integer);
}

Value Values::evaluate(const Expr &given) {
  const Expr &expression = *given.IgnoreParens();
  if (depth == maxDepth || ++steps > maxSteps || expression.isValueDependent() ||
      !expression.getType()->isIntegralOrEnumerationType())
    return any(expression.getType());
  if (Expr::EvalResult constant; expression.EvaluateAsInt(constant, ast))
    return Value(constant.Val.getInt().extOrTrunc(ast.getIntWidth(expression.getType())));
  llvm::SaveAndRestore deeper(depth, depth + 1);
  return guarded(expression, compute(expression));
}

Value Values::guarded(const Expr &expression, Value value) {
  if (guards.empty() || operandOfCast(expression) || !isStable(expression, code))
    return value;
  llvm::FoldingSetNodeID shape = shapeOf(expression, ast);
  for (const Guard &guard : std::vector(guards)) {
    // A bound on `(long)x`, or on `i` after `int i = x`, is one on `x`.
    llvm::SmallVector<const Expr *> chain{guard.subject->IgnoreParens()};
    while (chain.size() < maxDepth && shapeOf(*chain.back(), ast) != shape) {
      const Expr *inner = operandOfCast(*chain.back());
      if (const VarDecl *alias = inner ? nullptr : variableIn(chain.back());
          alias && !isa<ParmVarDecl>(alias) && code.isUnchanged(*alias) && alias->getInit() &&
          isStable(*alias->getInit(), code))
        inner = alias->getInit();
      if (!inner || ast.getIntWidth(inner->getType()) > ast.getIntWidth(chain.back()->getType()))
        break;
      chain.push_back(inner->IgnoreParens());
    }
    if (shapeOf(*chain.back(), ast) != shape)
      continue;
    llvm::SaveAndRestore others(guards);
    std::erase_if(guards, [&](const Guard &it) { return it.comparison == guard.comparison; });
    ConstantRange allowed =
        ConstantRange::makeAllowedICmpRegion(guard.predicate, evaluate(*guard.bound).range);
    for (const Expr *inner : llvm::drop_begin(chain)) {
      Value whole = any(inner->getType());
      allowed = allowed.intersectWith(whole.resized(allowed.getBitWidth(), isSigned(*inner)).range)
                    .zextOrTrunc(whole.width());
    }
    if (!allowed.contains(value.range)) {
      premises.statements.insert(guard.comparison);
      premises.statements.insert(guard.exit ? guard.exit : guard.comparison);
    }
    value = {value.range.intersectWith(allowed), value.bits};
  }
  return value;
}

Value Values::compute(const Expr &expression) {
  unsigned width = ast.getIntWidth(expression.getType());
  if (const Expr *operand = operandOfCast(expression))
    return evaluate(*operand).resized(width, isSigned(*operand));
  if (const auto *binary = dyn_cast<BinaryOperator>(&expression);
      binary && (binary->isAdditiveOp() || binary->isMultiplicativeOp() || binary->isShiftOp() ||
                 binary->isBitwiseOp()))
    return combine(binary->getOpcode(), evaluate(*binary->getLHS()).resized(width, false),
                   evaluate(*binary->getRHS()), isSigned(expression));
  if (const auto *choice = dyn_cast<ConditionalOperator>(&expression))
    return of(*choice->getTrueExpr()).joined(of(*choice->getFalseExpr()));
  if (const auto *unary = dyn_cast<UnaryOperator>(&expression);
      unary && unary->getOpcode() == UO_Minus)
    return combine(BO_Sub, Value(APInt(width, 0)), evaluate(*unary->getSubExpr()), true);
  if (const auto *full = dyn_cast<FullExpr>(&expression))
    return evaluate(*full->getSubExpr());
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expression))
    return evaluate(*temporary->getSubExpr());
  if (const auto *list = dyn_cast<InitListExpr>(&expression); list && list->getNumInits() == 1)
    return evaluate(*list->getInit(0));
  if (const auto *call = dyn_cast<CallExpr>(&expression))
    return ofCall(*call);
  if (const auto *property = dyn_cast<PseudoObjectExpr>(&expression))
    if (const auto *member = dyn_cast<MSPropertyRefExpr>(property->getSyntacticForm()))
      return ofThreadVariable(*member).resized(width, false);
  if (const auto *name = dyn_cast<DeclRefExpr>(&expression))
    if (const auto *variable = dyn_cast<VarDecl>(name->getDecl()))
      return ofVariable(*name, *variable);
  return Value::any(width);
}

Value Values::ofCall(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
  if (!callee || (method && method->isVirtual()))
    return any(call.getType());
  StringRef name = identifierOf(callee);
  if (isSystem(*callee) && (name == "min" || name == "max") && call.getNumArgs() == 2 &&
      llvm::all_of(call.arguments(), [&](const Expr *argument) {
        return ast.hasSameUnqualifiedType(argument->getType(), call.getType());
      })) {
    ConstantRange a = evaluate(*call.getArg(0)).range;
    ConstantRange b = evaluate(*call.getArg(1)).range;
    if (name == "min")
      return Value(isSigned(call) ? a.smin(b) : a.umin(b));
    return Value(isSigned(call) ? a.smax(b) : a.umax(b));
  }
  const auto *body = dyn_cast_or_null<CompoundStmt>(callee->getBody());
  const auto *result =
      body && body->size() == 1 ? dyn_cast<ReturnStmt>(body->body_back()) : nullptr;
  return result && result->getRetValue() ? of(*result->getRetValue()) : any(call.getType());
}

Value Values::ofThreadVariable(const MSPropertyRefExpr &member) {
  const DeclRefExpr *variable = threadVariableOf(member);
  size_t axis = StringRef("xyz").find(member.getPropertyDecl()->getName());
  if (!launch || !variable || axis > 2)
    return Value::any(32);
  StringRef name = variable->getDecl()->getName();
  bool isOfBlock = name == "threadIdx" || name == "blockDim";
  std::optional<uint32_t> known = (isOfBlock ? launch->block : launch->grid)[axis];
  APInt extent(32, known.value_or((isOfBlock ? maxBlock : maxGrid)[axis]));
  if (name.ends_with("Idx"))
    return Value(ConstantRange::getNonEmpty(APInt(32, 0), extent));
  return known ? Value(extent) : Value(ConstantRange(APInt(32, 1), extent + 1));
}

Value Values::ofVariable(const DeclRefExpr &use, const VarDecl &variable) {
  QualType type = variable.getType();
  if (!variable.hasLocalStorage() || type->isReferenceType() || type.isVolatileQualified())
    return any(use.getType());
  const auto *parameter = dyn_cast<ParmVarDecl>(&variable);
  if (!parameter && variable.getInit() && code.isUnchanged(variable))
    return evaluate(*variable.getInit());
  if (std::optional<Counter> counter = counterAt(use, code))
    return ofCounter(*counter, type);

  // Any of the values that it is given.
  std::optional<Value> value;
  if (parameter)
    value = ofParameter(*parameter);
  else if (variable.getInit())
    value = of(*variable.getInit());
  for (const DeclRefExpr *other : code.usesOf(variable)) {
    Role role = code.roleOf(*other);
    if (role == Role::Read)
      continue;
    if (role != Role::Assign)
      return any(type);
    Value assigned = of(*cast<BinaryOperator>(code.userOf(*other))->getRHS());
    value = value ? value->joined(assigned) : assigned;
  }
  return value.value_or(any(type));
}

std::optional<ArgumentField> Values::argument(const ParmVarDecl &parameter) {
  unsigned position = parameter.getFunctionScopeIndex();
  if (!launch || position >= launch->arguments.size() || launch->arguments[position].size() != 1)
    return std::nullopt;
  ArgumentField field = launch->arguments[position][0];
  if (field.offset != 0 || field.bytes * 8 != ast.getTypeSize(parameter.getType()))
    return std::nullopt;
  premises.parameters.insert(position);
  return field;
}

Value Values::ofParameter(const ParmVarDecl &parameter) {
  Value whole = any(parameter.getType());
  if (cast<Decl>(parameter.getDeclContext())->hasAttr<CUDAGlobalAttr>()) {
    std::optional<ArgumentField> field = argument(parameter);
    return field && field->kind == ArgumentField::Kind::Bits
               ? Value::exactly(field->value).resized(whole.width(), false)
               : whole;
  }
  std::optional<std::vector<const Expr *>> arguments = code.argumentsFor(parameter);
  if (!arguments)
    return whole;
  Value value(ConstantRange::getEmpty(whole.width()));
  for (const Expr *passed : *arguments)
    value = value.joined(of(*passed));
  return value;
}

/// The loop's condition bounds the other end, as a guard.
Value Values::ofCounter(const Counter &counter, QualType type) {
  Value start = evaluate(*counter.start);
  unsigned width = start.width();
  const auto *compound = dyn_cast<BinaryOperator>(counter.step);
  BinaryOperatorKind kind = compound ? compound->getOpcode()
                            : cast<UnaryOperator>(counter.step)->isIncrementOp() ? BO_AddAssign
                                                                                 : BO_SubAssign;
  Value step = compound ? evaluate(*compound->getRHS()) : Value::exactly(1);
  premises.statements.insert(counter.step);
  if (start.range.isEmptySet())
    return start;
  bool isForward = step.isBelow(uint64_t{1} << 31);
  if ((kind == BO_ShrAssign || kind == BO_DivAssign) && isForward && start.range.isAllNonNegative())
    return Value(ConstantRange::getNonEmpty(APInt(width, 0), start.range.getUnsignedMax() + 1));
  // Signed overflow is undefined, so a signed counter of 32 bits or more cannot wrap.
  bool isMonotonic = isForward && type->isSignedIntegerType() && width >= 32;
  if ((kind == BO_ShlAssign || kind == BO_MulAssign) && isMonotonic &&
      start.range.isAllNonNegative())
    return Value(ConstantRange(APInt(width, 0), APInt::getSignedMinValue(width)));
  if (kind != BO_AddAssign && kind != BO_SubAssign)
    return Value::any(width);
  Value value = start.stepped(step);
  if (!isMonotonic)
    return value;
  return {ConstantRange::makeAllowedICmpRegion(kind == BO_AddAssign ? llvm::CmpInst::ICMP_SGE
                                                                    : llvm::CmpInst::ICMP_SLE,
                                               start.range),
          value.bits};
}

} // namespace warplint
