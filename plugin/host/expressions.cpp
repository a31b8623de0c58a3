#include "plugin/host/interpreter.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace warplint::host {
namespace {

/// An unknown index into an array of at most this many elements is a choice among them.
constexpr uint64_t maxTableSize = 16;

constexpr Format offsetFormat{Format::Kind::Signed, 64};

/// The expression that `expression` only wraps, or null.
const Expr *wrappedIn(const Expr &expression) {
  if (const auto *full = dyn_cast<FullExpr>(&expression))
    return full->getSubExpr();
  if (const auto *parenthesised = dyn_cast<ParenExpr>(&expression))
    return parenthesised->getSubExpr();
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&expression))
    return argument->getExpr();
  if (const auto *initializer = dyn_cast<CXXDefaultInitExpr>(&expression))
    return initializer->getExpr();
  if (const auto *parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(&expression))
    return parameter->getReplacement();
  if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&expression))
    return rewritten->getSemanticForm();
  if (const auto *list = dyn_cast<InitListExpr>(&expression); list && list->getNumInits() == 1)
    return list->getInit(0);
  return nullptr;
}

std::optional<Opcode> opcodeOf(BinaryOperatorKind kind) {
  static constexpr std::array<std::pair<BinaryOperatorKind, Opcode>, 12> opcodes{{
      {BO_Add, Opcode::Add},
      {BO_Sub, Opcode::Subtract},
      {BO_Mul, Opcode::Multiply},
      {BO_Div, Opcode::Divide},
      {BO_Rem, Opcode::Remainder},
      {BO_Shl, Opcode::ShiftLeft},
      {BO_Shr, Opcode::ShiftRight},
      {BO_And, Opcode::And},
      {BO_Or, Opcode::Or},
      {BO_Xor, Opcode::Xor},
      {BO_EQ, Opcode::Equal},
      {BO_LT, Opcode::Less},
  }};
  for (auto [written, opcode] : opcodes)
    if (written == kind)
      return opcode;
  return std::nullopt;
}

} // namespace

Value Interpreter::evaluate(const Expr *expression) {
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  if (!expression || !step())
    return terms.unknown();
  if (expression->containsErrors() || expression->getType().isNull() ||
      expression->isInstantiationDependent())
    return skip(*expression);
  QualType type = expression->getType();
  if (expression->isPRValue() && (type->isRecordType() || type->isArrayType())) {
    Value temporary = newObject();
    build(temporary, *expression);
    return temporary;
  }
  if (part->survey.templateArgumentsDiffer && isa<SubstNonTypeTemplateParmExpr>(expression))
    return terms.unknown();
  ObjectId firstTemporary = nextLocal();
  const Expr *inner = wrappedIn(*expression);
  Value value = inner ? evaluate(inner) : evaluateScalar(*expression);
  if (isa<ExprWithCleanups, StmtExpr>(expression))
    state.memory.runDestructors(firstTemporary);
  return value;
}

Value Interpreter::evaluateScalar(const Expr &expression) {
  if (const auto *cast = dyn_cast<CastExpr>(&expression))
    return evaluateCast(*cast);
  if (const auto *name = dyn_cast<DeclRefExpr>(&expression))
    return evaluateUse(*name, *name->getDecl());
  if (const auto *binary = dyn_cast<BinaryOperator>(&expression))
    return evaluateBinary(*binary);
  if (const auto *unary = dyn_cast<UnaryOperator>(&expression))
    return evaluateUnary(*unary);
  if (const auto *member = dyn_cast<MemberExpr>(&expression))
    return evaluateMember(*member);
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expression))
    return evaluateElement(*element);
  if (const auto *call = dyn_cast<CallExpr>(&expression)) {
    Value result = newObject();
    evaluateCall(*call, result);
    if (call->isGLValue())
      return state.memory.load(result, 8);
    return call->getType()->isVoidType() ? terms.unknown() : loadFrom(*call, result);
  }
  if (const auto *test = dyn_cast<ConditionalOperator>(&expression))
    return choose(
        evaluate(test->getCond()), [&] { return evaluate(test->getTrueExpr()); },
        [&] { return evaluate(test->getFalseExpr()); });
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expression)) {
    Value address = newObject();
    initialize(address, temporary->getType(), temporary->getSubExpr());
    return address;
  }
  if (isa<CXXThisExpr>(expression)) {
    if (!frame->self)
      return terms.unknown();
    return isLambdaCallOperator(frame->function) ? capturedAddress(nullptr) : frame->self;
  }
  if (const auto *allocation = dyn_cast<CXXNewExpr>(&expression))
    return evaluateNew(*allocation);
  if (const auto *release = dyn_cast<CXXDeleteExpr>(&expression);
      release && !release->getDestroyedType().isDestructedType())
    return evaluate(release->getArgument());
  if (const auto *block = dyn_cast<StmtExpr>(&expression);
      block && block->getType()->isVoidType()) {
    execute(block->getSubStmt());
    return terms.unknown();
  }
  if (const auto *block = dyn_cast<StmtExpr>(&expression)) {
    for (const Stmt *statement : llvm::drop_end(block->getSubStmt()->body()))
      execute(statement);
    const auto *last = dyn_cast<Expr>(block->getSubStmt()->body_back());
    return last ? evaluate(last) : skip(expression);
  }
  if (const auto *literal = dyn_cast<StringLiteral>(&expression))
    return evaluateText(*literal);
  if (isa<CXXThrowExpr>(expression))
    state.reachable = false;
  if (isa<PredefinedExpr, CXXThrowExpr>(expression))
    return newObject(Storage::Constant);
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr, CXXScalarValueInitExpr,
          InitListExpr>(expression) &&
      formatOf(expression.getType()))
    return terms.constant(0);
  return evaluateConstant(expression);
}

bool Interpreter::differsOnHost(const Expr &expression) {
  auto [known, isNew] = differing.try_emplace(&expression);
  if (isNew)
    known->second = part->survey.text->differs(expression);
  return known->second;
}

Value Interpreter::evaluateText(const StringLiteral &literal) {
  // What the preprocessor makes up, such as `__FILE__`, may be otherwise in the build.
  const SourceManager &sources = part->ast.getSourceManager();
  bool isMadeUp = std::any_of(literal.tokloc_begin(), literal.tokloc_end(), [&](SourceLocation at) {
    return at.isMacroID() && sources.isWrittenInScratchSpace(sources.getSpellingLoc(at));
  });
  return literal.isOrdinary() && !isMadeUp && !differsOnHost(literal)
             ? terms.text(literal.getString())
             : newObject(Storage::Constant);
}

Value Interpreter::evaluateConstant(const Expr &expression) {
  Expr::EvalResult result;
  std::optional<Format> format = formatOf(expression.getType());
  if (expression.isPRValue() && format && expression.EvaluateAsRValue(result, part->ast) &&
      !result.HasSideEffects) {
    if (differsOnHost(expression))
      return terms.unknown();
    if (result.Val.isInt())
      return terms.constant(result.Val.getInt().extOrTrunc(format->bits).getZExtValue());
    if (result.Val.isFloat())
      return terms.constant(result.Val.getFloat().bitcastToAPInt().getZExtValue());
  }
  return skip(expression);
}

Value Interpreter::evaluateUse(const Expr &use, const ValueDecl &name) {
  if (isa<EnumConstantDecl>(name))
    return part->survey.templateArgumentsDiffer && isInstantiated(name) ? terms.unknown()
                                                                        : evaluateConstant(use);
  Value address = evaluateName(name);
  if (isa<FunctionDecl>(name) || !differsOnHost(use))
    return address;
  state.memory.escape(address);
  return terms.unknown();
}

Value Interpreter::evaluateName(const ValueDecl &name) {
  if (const auto *function = dyn_cast<FunctionDecl>(&name))
    return terms.function(function->getCanonicalDecl());
  return isa<VarDecl, BindingDecl>(name) ? addressOf(name) : terms.unknown();
}

Value Interpreter::evaluateMember(const MemberExpr &member) {
  Value object = evaluate(member.getBase());
  const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
  if (!field)
    return evaluateUse(member, *member.getMemberDecl());
  Value address = fieldAddress(object, *field);
  if (field->getType()->isReferenceType())
    return state.memory.load(address, 8);
  return member.isGLValue() ? address : loadFrom(member, address);
}

Value Interpreter::evaluateElement(const ArraySubscriptExpr &element) {
  const Expr *base = element.getBase();
  if (!base->getType()->isPointerType())
    return skip(element);
  auto operands = evaluateUnordered({base, element.getIdx()});
  Value start = operands[0];
  Value index = operands[1];
  auto at = [&](Value position) {
    return combine(BO_Add, start, base->getType(), position, element.getIdx()->getType());
  };
  const ConstantArrayType *table =
      part->ast.getAsConstantArrayType(base->IgnoreImpCasts()->getType());
  uint64_t size = table ? table->getZExtSize() : 0;
  // An array of one element may be a struct's open end.
  if (index->isConstant() || size < 2 || size > maxTableSize || !start->holdsAddress)
    return at(index);
  // `&a[n]` may be one past the end.
  uint64_t last = &element == addressed ? size : size - 1;
  Value address = at(terms.constant(last));
  for (uint64_t i = last; i-- > 0;)
    address = terms.choice(terms.apply(Opcode::Equal, {}, index, terms.constant(i)),
                           at(terms.constant(i)), address);
  return address;
}

Value Interpreter::loadFrom(const Expr &place, Value address) {
  QualType type = place.getType();
  std::optional<Format> format = formatOf(type);
  bool isPlain = format && !type.isVolatileQualified() && !place.refersToBitField();
  if (!isPlain)
    state.memory.escapeContents(address);
  Value value = isPlain ? state.memory.load(address, sizeOf(type)) : terms.unknown();
  if (format && frame->function && !value->isConstant())
    origins.noteRead(value, {&place, frame->function, callStack.size(), *format});
  return value;
}

void Interpreter::storeTo(const Expr &place, Value address, Value value) {
  QualType type = place.getType();
  if (formatOf(type) && !place.refersToBitField())
    return state.memory.store(address, sizeOf(type), value);
  state.memory.escape(value);
  state.memory.write(address, sizeOf(type), {});
}

Value Interpreter::convert(Value value, QualType from, QualType to) {
  std::optional<Format> source = formatOf(from);
  std::optional<Format> target = formatOf(to);
  if (!source || !target) {
    state.memory.escape(value);
    return terms.unknown();
  }
  if (to->isBooleanType())
    return from->isBooleanType() ? value : terms.isNonZero(value, *source);
  return terms.convert(value, *source, *target);
}

Value Interpreter::evaluateCast(const CastExpr &cast) {
  const Expr &operand = *cast.getSubExpr();
  bool inspects =
      cast.getCastKind() == CK_LValueToRValue || cast.getCastKind() == CK_IntegralToBoolean;
  llvm::SaveAndRestore use(inspected, inspects ? operand.IgnoreParens() : nullptr);
  Value value = evaluate(&operand);
  switch (cast.getCastKind()) {
  case CK_LValueToRValue:
    return loadFrom(operand, value);
  case CK_NoOp:
  case CK_LValueBitCast:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_UserDefinedConversion:
  case CK_AddressSpaceConversion:
  case CK_ToVoid:
    return value;
  case CK_NullToPointer:
    return terms.constant(0);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    QualType derived = operand.getType();
    if (derived->isPointerType())
      derived = derived->getPointeeType();
    for (const CXXBaseSpecifier *base : cast.path())
      value = baseAddress(value, std::exchange(derived, base->getType()), *base);
    return value;
  }
  case CK_BitCast:
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_IntegralToPointer:
  case CK_FloatingCast:
  case CK_FloatingToBoolean:
  case CK_FloatingToIntegral:
  case CK_PointerToBoolean:
  case CK_PointerToIntegral:
    return convert(value, operand.getType(), cast.getType());
  default:
    state.memory.escape(value);
    return terms.unknown();
  }
}

Value Interpreter::evaluateUnary(const UnaryOperator &unary) {
  const Expr &operand = *unary.getSubExpr();
  QualType type = operand.getType();
  llvm::SaveAndRestore ofAddress(addressed,
                                 unary.getOpcode() == UO_AddrOf ? operand.IgnoreParens() : nullptr);
  Value value = evaluate(&operand);
  switch (unary.getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return value;
  case UO_Minus:
    return combine(BO_Mul, value, type, convert(terms.constant(~0ULL), part->ast.LongLongTy, type),
                   type);
  case UO_Not:
    return combine(BO_Xor, value, type, terms.constant(~0ULL), type);
  case UO_LNot:
    return terms.isZero(value);
  case UO_PreInc:
  case UO_PreDec:
  case UO_PostInc:
  case UO_PostDec: {
    QualType stepType = type->isPointerType() ? QualType(part->ast.IntTy) : type;
    Value old = loadFrom(operand, value);
    storeTo(operand, value,
            combine(unary.isIncrementOp() ? BO_Add : BO_Sub, old, type,
                    convert(terms.constant(1), part->ast.IntTy, stepType), stepType));
    return unary.isPrefix() ? value : old;
  }
  default:
    state.memory.escape(value);
    return terms.unknown();
  }
}

Value Interpreter::combine(BinaryOperatorKind opcode, Value left, QualType leftType, Value right,
                           QualType rightType) {
  std::optional<Format> format = formatOf(leftType);
  auto swapped = [&](BinaryOperatorKind other) {
    return combine(other, right, rightType, left, leftType);
  };
  if (opcode == BO_GT || opcode == BO_GE || (opcode == BO_Add && rightType->isPointerType()))
    return swapped(opcode == BO_GT ? BO_LT : opcode == BO_GE ? BO_LE : BO_Add);
  if (opcode == BO_NE)
    return terms.isZero(combine(BO_EQ, left, leftType, right, rightType));
  if (opcode == BO_LE && leftType->isRealFloatingType())
    return terms.choice(combine(BO_LT, left, leftType, right, rightType), terms.constant(1),
                        combine(BO_EQ, left, leftType, right, rightType));
  if (opcode == BO_LE)
    return terms.isZero(swapped(BO_LT));

  std::optional<Opcode> code = opcodeOf(opcode);
  if (!code || !format || !formatOf(rightType)) {
    state.memory.escape(left);
    state.memory.escape(right);
    return terms.unknown();
  }
  if (!leftType->isPointerType() || !BinaryOperator::isAdditiveOp(opcode))
    return terms.apply(*code, *format, left, right);

  QualType element = leftType->getPointeeType();
  Value size = element->isVoidType() ? terms.constant(1) : strideOf(element);
  if (rightType->isPointerType())
    return terms.apply(Opcode::Divide, offsetFormat, terms.apply(Opcode::Subtract, {}, left, right),
                       size);
  Value scale =
      opcode == BO_Add ? size : terms.apply(Opcode::Subtract, {}, terms.constant(0), size);
  Value index = terms.convert(right, *formatOf(rightType), offsetFormat);
  return terms.apply(Opcode::Add, {}, left, terms.apply(Opcode::Multiply, {}, index, scale));
}

Value Interpreter::evaluateBinary(const BinaryOperator &binary) {
  if (binary.isAssignmentOp())
    return evaluateAssignment(binary);
  if (!binary.isLogicalOp() && !binary.isCommaOp()) {
    auto isZero = [](const Expr *operand) {
      const auto *literal = dyn_cast<IntegerLiteral>(operand->IgnoreParens());
      return literal && literal->getValue().isZero();
    };
    const Expr *other = isZero(binary.getLHS())   ? binary.getRHS()
                        : isZero(binary.getRHS()) ? binary.getLHS()
                                                  : nullptr;
    llvm::SaveAndRestore use(inspected,
                             other && binary.isComparisonOp() ? other->IgnoreParens() : nullptr);
    auto operands = evaluateUnordered({binary.getLHS(), binary.getRHS()});
    return combine(binary.getOpcode(), operands[0], binary.getLHS()->getType(), operands[1],
                   binary.getRHS()->getType());
  }
  Value left = evaluate(binary.getLHS());
  auto right = [&] { return evaluate(binary.getRHS()); };
  if (binary.isCommaOp())
    return right();
  if (binary.getOpcode() == BO_LAnd)
    return choose(left, right, [&] { return terms.constant(0); });
  return choose(left, [&] { return terms.constant(1); }, right);
}

Value Interpreter::evaluateAssignment(const BinaryOperator &assignment) {
  const Expr &place = *assignment.getLHS();
  // C++17 puts the right side first. GCC does not always, and earlier standards leave it open.
  auto operands = evaluateUnordered({assignment.getRHS(), &place});
  Value value = operands[0];
  Value address = operands[1];
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(&assignment)) {
    QualType common = compound->getComputationLHSType();
    Value old = convert(loadFrom(place, address), place.getType(), common);
    value = combine(BinaryOperator::getOpForCompoundAssignment(compound->getOpcode()), old, common,
                    value, compound->getRHS()->getType());
    value = convert(value, compound->getComputationResultType(), place.getType());
  }
  storeTo(place, address, value);
  return address;
}

} // namespace warplint::host
