#include "plugin/rewrite/form_reader.h"

#include "plugin/rewrite/changes.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace warplint {
namespace {

/// What lies deeper, or multiplies out to more terms, becomes an atom.
constexpr unsigned mostDepth = 96, deepestCall = 4, mostTerms = 64, mostAxes = 16;

const Expr *bare(const Expr &expression) {
  const Expr *inner = expression.IgnoreParens();
  if (const auto *full = dyn_cast<FullExpr>(inner))
    return bare(*full->getSubExpr());
  if (const auto *given = dyn_cast<CXXDefaultArgExpr>(inner))
    return bare(*given->getExpr());
  const auto *list = dyn_cast<InitListExpr>(inner);
  return list && list->getNumInits() == 1 && list->getType()->isScalarType()
             ? bare(*list->getInit(0))
             : inner;
}

/// What the callee returns, if it only declares variables before that.
const Expr *resultOf(const CallExpr &call, const CallFrame *frame) {
  const FunctionDecl *callee = call.getDirectCallee();
  const auto *body = dyn_cast_or_null<CompoundStmt>(callee ? callee->getBody() : nullptr);
  if (!body || body->body_empty() || (frame && frame->depth >= deepestCall) ||
      (isSystem(*callee) && !isa<CXXMethodDecl>(callee)) ||
      !llvm::all_of(llvm::drop_end(body->body()), llvm::IsaPred<DeclStmt, NullStmt>))
    return nullptr;
  const auto *last = dyn_cast<ReturnStmt>(body->body_back());
  return last ? last->getRetValue() : nullptr;
}

Place advanced(Place place, const Form &bytes) {
  place.offset = place.offset + bytes;
  return place;
}

} // namespace

const VarDecl *Place::local() const {
  return base && base->kind == Atom::Kind::Storage && base->variable->hasLocalStorage() &&
                 !base->variable->hasAttr<CUDASharedAttr>()
             ? base->variable
             : nullptr;
}

const Atom *FormReader::intern(const std::string &key, const Atom &atom, bool isLeaf) {
  Atom &unique = atoms.try_emplace(key, atom).first->second;
  if (isLeaf)
    unique.leaves.insert(&unique);
  return &unique;
}

const Atom *FormReader::builtIn(Atom::Kind kind, unsigned axis) {
  return intern(llvm::formatv("built-in {0} {1}", static_cast<int>(kind), axis), {kind, axis},
                true);
}

const Atom *FormReader::valueOf(const VarDecl &variable) {
  return intern(llvm::formatv("value {0}", &variable), {Atom::Kind::Value, 0, &variable},
                variable.hasLocalStorage() && !isUnchanged(variable));
}

const Atom *FormReader::madeOf(const std::string &how, llvm::ArrayRef<Form> parts, bool isData,
                               std::optional<Division> division) {
  Atom atom{.isData = isData};
  if (division)
    atom.division = std::make_shared<Division>(std::move(*division));
  std::string key = how;
  for (const Form &part : parts) {
    key += " " + part.key();
    atom.leaves.merge(part.leaves());
    atom.isData |= part.isData();
  }
  return intern(key, atom, false);
}

bool FormReader::isUnchanged(const VarDecl &variable) const {
  auto [entry, isNew] = unchanged.try_emplace(&variable);
  if (isNew)
    entry->second = code.isUnchanged(variable);
  return entry->second;
}

int64_t FormReader::sizeOf(QualType type) const {
  return ast.getTypeSizeInCharsIfKnown(type).value_or(CharUnits::One()).getQuantity();
}

const Expr *FormReader::definitionOf(const VarDecl &variable) const {
  if (isa<ParmVarDecl>(variable) || !variable.hasLocalStorage())
    return nullptr;
  if (variable.getInit())
    return variable.getType()->isReferenceType() || isUnchanged(variable) ? variable.getInit()
                                                                          : nullptr;
  llvm::ArrayRef<const DeclRefExpr *> uses = code.usesOf(variable);
  const auto *first =
      dyn_cast_or_null<BinaryOperator>(uses.empty() ? nullptr : code.userOf(*uses[0]));
  const Stmt *scope = first ? code.parentOf(*first) : nullptr;
  if (!isa_and_nonnull<CompoundStmt>(scope) || code.roleOf(*uses[0]) != Role::Assign)
    return nullptr;
  return llvm::all_of(uses.drop_front(),
                      [&](const DeclRefExpr *use) {
                        return code.roleOf(*use) == Role::Read && code.encloses(scope, *use) &&
                               !code.encloses(first, *use);
                      })
             ? first->getRHS()
             : nullptr;
}

FormReader::Source FormReader::sourceOf(const VarDecl &variable, const CallFrame *frame) const {
  const auto *parameter = dyn_cast<ParmVarDecl>(&variable);
  if (!parameter)
    return {definitionOf(variable), frame};
  if (!variable.getType()->isReferenceType() && !isUnchanged(variable))
    return {};
  return argumentFor(*parameter, frame);
}

FormReader::Source FormReader::argumentFor(const ParmVarDecl &parameter,
                                           const CallFrame *frame) const {
  for (; frame; frame = frame->caller)
    for (const Expr *argument : frame->call.arguments())
      if (parameterFor(frame->call, *argument) == &parameter)
        return {argument, frame->caller};
  auto passed = code.argumentsFor(parameter);
  return {passed && passed->size() == 1 ? passed->front() : nullptr};
}

/// As `sourceOf`, but also for a variable that changes. It may give a statement such as `x += n`.
FormReader::Source FormReader::changedValueOf(const DeclRefExpr &use,
                                              const CallFrame *frame) const {
  const VarDecl &variable = *variableIn(&use);
  if (Source source = sourceOf(variable, frame); source.expression || isUnchanged(variable))
    return source;
  std::optional<LastChange> change = lastChangeBefore(use, code);
  if (!change)
    return {};
  if (const auto *assignment = dyn_cast_or_null<BinaryOperator>(change->statement);
      assignment && assignment->getOpcode() == BO_Assign)
    return {assignment->getRHS(), frame};
  if (change->statement)
    return {change->statement, frame, /*isUpdate=*/true};
  const auto *parameter = dyn_cast<ParmVarDecl>(&variable);
  return parameter ? argumentFor(*parameter, frame) : Source{variable.getInit(), frame};
}

/// A parameter that has not been changed yet is no leaf.
const Atom *FormReader::unknownValueOf(const DeclRefExpr &use) {
  const VarDecl &variable = *variableIn(&use);
  if (!isa<ParmVarDecl>(variable) || isUnchanged(variable) || !lastChangeBefore(use, code))
    return valueOf(variable);
  return intern(llvm::formatv("first value {0}", &variable), {Atom::Kind::Value, 0, &variable},
                false);
}

Form FormReader::ofVariable(const DeclRefExpr &use, const CallFrame *frame) {
  auto [source, inner, isUpdate] = changedValueOf(use, frame);
  if (!source)
    return unknownValueOf(use);
  if (!isUpdate)
    return of(*source, inner);
  if (const auto *step = dyn_cast<UnaryOperator>(source))
    return use.getType()->isIntegerType()
               ? of(*step->getSubExpr(), inner) + (step->isIncrementOp() ? 1 : -1)
               : valueOf(*variableIn(&use));
  const auto &update = *cast<CompoundAssignOperator>(source);
  return update.getComputationResultType()->isIntegerType() && sizeOf(use.getType()) >= 4
             ? ofOperator(update, inner)
             : valueOf(*variableIn(&use));
}

Place FormReader::targetOfVariable(const DeclRefExpr &use, const CallFrame *frame) {
  auto [source, inner, isUpdate] = changedValueOf(use, frame);
  if (!source)
    return {unknownValueOf(use)};
  if (!isUpdate)
    return targetOf(*source, inner);
  int64_t bytes = sizeOf(use.getType()->getPointeeType());
  if (const auto *step = dyn_cast<UnaryOperator>(source))
    return advanced(targetOf(*step->getSubExpr(), inner), step->isIncrementOp() ? bytes : -bytes);
  const auto &update = *cast<CompoundAssignOperator>(source);
  return advanced(targetOf(*update.getLHS(), inner),
                  of(*update.getRHS(), inner) *
                      (update.getOpcode() == BO_SubAssign ? -bytes : bytes));
}

const Atom *FormReader::loadOf(const Expr &object, const CallFrame *frame) {
  Place place = placeOf(object, frame);
  if (!place.base || place.isTemporary())
    return opaque(object, frame);
  std::vector<Form> parts{place.address()};
  if (const VarDecl *local = place.local()) {
    parts.emplace_back(valueOf(*local));
    if (const Expr *source = local->getInit())
      parts.emplace_back(opaque(*source, frame));
  }
  return madeOf("load", parts, !place.local());
}

const Atom *FormReader::opaque(const Expr &expression, const CallFrame *frame) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  std::vector<Form> parts;
  bool isData = depth >= mostDepth;
  walk(&expression, [&](const Stmt &part) {
    const auto *value = dyn_cast<Expr>(&part);
    const auto *call = dyn_cast<CallExpr>(&part);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    isData |=
        call && (!callee || !isInLibrary(*callee) || llvm::any_of(call->arguments(), [](auto *it) {
          return it->getType()->isPointerType();
        }));
    bool isOperand =
        depth < mostDepth && value && value != &expression && value->getType()->isArithmeticType();
    if (isOperand)
      parts.push_back(of(*value, frame));
    else if (depth < mostDepth && value && value != &expression && value->isLValue() &&
             value->getType()->isRecordType())
      parts.emplace_back(loadOf(*value, frame));
    return !isOperand;
  });
  llvm::FoldingSetNodeID shape;
  expression.Profile(shape, ast, /*Canonical=*/true);
  return madeOf(std::to_string(shape.ComputeHash()), parts, isData);
}

Form FormReader::of(const Expr &integer, const CallFrame *frame) {
  if (auto found = known.find(&integer); !frame && found != known.end())
    return found->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Form form = depth < mostDepth ? compute(*bare(integer), frame) : opaque(integer, frame);
  if (form.terms.size() > mostTerms)
    form = madeOf("sum", form);
  if (!frame)
    known[&integer] = form;
  return form;
}

Form FormReader::compute(const Expr &expression, const CallFrame *frame) {
  if (const MSPropertyRefExpr *member = builtInMember(expression))
    return builtIn(llvm::StringSwitch<Atom::Kind>(threadVariableOf(*member)->getDecl()->getName())
                       .Case("threadIdx", Atom::Kind::ThreadIdx)
                       .Case("blockIdx", Atom::Kind::BlockIdx)
                       .Case("blockDim", Atom::Kind::BlockDim)
                       .Default(Atom::Kind::GridDim),
                   member->getPropertyDecl()->getName().front() - 'x');
  bool isInteger = expression.getType()->isIntegralOrEnumerationType();
  if (Expr::EvalResult result;
      isInteger && !expression.isValueDependent() && expression.EvaluateAsInt(result, ast))
    return static_cast<int64_t>(result.Val.getInt().extOrTrunc(64).getZExtValue());
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expression))
    return of(*temporary->getSubExpr(), frame);
  if (const auto *cast = dyn_cast<CastExpr>(&expression);
      cast && (cast->getCastKind() == CK_LValueToRValue || cast->getCastKind() == CK_NoOp ||
               (cast->getCastKind() == CK_IntegralCast && sizeOf(cast->getType()) >= 4)))
    return of(*cast->getSubExpr(), frame);
  if (const VarDecl *variable = isa<DeclRefExpr>(expression) ? variableIn(&expression) : nullptr;
      variable && variable->hasLocalStorage())
    return ofVariable(cast<DeclRefExpr>(expression), frame);
  if (const auto *call = dyn_cast<CallExpr>(&expression))
    if (const Expr *result = resultOf(*call, frame)) {
      CallFrame inner{*call, frame};
      return of(*result, &inner);
    }
  if (expression.isGLValue())
    return loadOf(expression, frame);
  if (const auto *unary = dyn_cast<UnaryOperator>(&expression);
      isInteger && unary && unary->getOpcode() == UO_Minus)
    return of(*unary->getSubExpr(), frame) * -1;
  if (const auto *step = dyn_cast<UnaryOperator>(&expression);
      isInteger && step && step->isPostfix())
    return of(*step->getSubExpr(), frame);
  if (const auto *binary = dyn_cast<BinaryOperator>(&expression);
      isInteger && binary && binary->getLHS()->getType()->isIntegralOrEnumerationType())
    return ofOperator(*binary, frame);
  return opaque(expression, frame);
}

Form FormReader::ofOperator(const BinaryOperator &operation, const CallFrame *frame) {
  Form left = of(*operation.getLHS(), frame), right = of(*operation.getRHS(), frame);
  BinaryOperatorKind kind = operation.isCompoundAssignmentOp()
                                ? BinaryOperator::getOpForCompoundAssignment(operation.getOpcode())
                                : operation.getOpcode();
  if (kind == BO_Add)
    return left + right;
  if (kind == BO_Sub)
    return left - right;
  if (kind == BO_Mul)
    return left * right;
  uint64_t number = right.constant().value_or(-1);
  if (kind == BO_Shl && number < 62)
    return left * (int64_t{1} << number);
  std::optional<Division> division;
  if (kind == BO_Div || kind == BO_Rem)
    division = {left, right, kind == BO_Rem, frame ? nullptr : operation.getRHS()};
  else if (kind == BO_Shr && number < 62)
    division = {left, int64_t{1} << number};
  else if (kind == BO_And && llvm::isPowerOf2_64(number + 1))
    division = {left, number + 1, /*isRemainder=*/true};
  return madeOf(BinaryOperator::getOpcodeStr(kind).str(), {left, right}, false,
                std::move(division));
}

Place FormReader::ofThis(const CallFrame *frame) {
  const Expr *object = frame ? objectOf(frame->call) : nullptr;
  if (!object)
    return {madeOf("this", {})};
  return object->getType()->isPointerType() ? targetOf(*object, frame->caller)
                                            : placeOf(*object, frame->caller);
}

/// `view[i][j]` or `view(i, j)` of a library: the last index is taken to step by one element.
Place FormReader::ofElement(const CallExpr &accessor, const CallFrame *frame) {
  std::vector<const Expr *> indices;
  const Expr *object = &accessor;
  while (const auto *call = dyn_cast<CXXOperatorCallExpr>(object)) {
    if (call->getOperator() != OO_Subscript && call->getOperator() != OO_Call)
      return {};
    indices.insert(indices.begin(), call->getArgs() + 1, call->getArgs() + call->getNumArgs());
    object = call->getArg(0)->IgnoreUnlessSpelledInSource();
    // As in `auto row = view[i]; row[j]`.
    if (const VarDecl *part = variableIn(object);
        part && !isa<ParmVarDecl>(part) && part->getInit() && indices.size() < mostAxes)
      object = part->getInit()->IgnoreUnlessSpelledInSource();
  }
  const VarDecl *view = variableIn(object);
  if (!isa_and_nonnull<ParmVarDecl>(view))
    return {};
  Place place{valueOf(*view)};
  for (auto [axis, index] : llvm::enumerate(llvm::reverse(indices)))
    place = advanced(place, of(*index, frame) * sizeOf(accessor.getType()) *
                                (axis == 0 ? Form(1) : madeOf("stride", {place.base, Form(axis)})));
  return place;
}

Place FormReader::placeOf(const Expr &object, const CallFrame *frame) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  const Expr *inner = bare(object);
  if (depth >= mostDepth)
    return {};
  if (const VarDecl *variable = isa<DeclRefExpr>(inner) ? variableIn(inner) : nullptr) {
    if (!variable->getType()->isReferenceType())
      return {intern(llvm::formatv("storage {0}", variable), {Atom::Kind::Storage, 0, variable},
                     false)};
    Source source = sourceOf(*variable, frame);
    return source.expression ? placeOf(*source.expression, source.frame)
                             : Place{madeOf("referent", Form(valueOf(*variable)))};
  }
  if (isa<MaterializeTemporaryExpr>(inner))
    return {intern(llvm::formatv("temporary {0}", inner), {Atom::Kind::Temporary}, false)};
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(inner))
    return advanced(targetOf(*element->getBase(), frame),
                    of(*element->getIdx(), frame) * sizeOf(element->getType()));
  if (const auto *unary = dyn_cast<UnaryOperator>(inner); unary && unary->getOpcode() == UO_Deref)
    return targetOf(*unary->getSubExpr(), frame);
  if (const auto *member = dyn_cast<MemberExpr>(inner)) {
    const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
    if (!field || field->isBitField() || field->getType()->isReferenceType())
      return {};
    return advanced(member->isArrow() ? targetOf(*member->getBase(), frame)
                                      : placeOf(*member->getBase(), frame),
                    static_cast<int64_t>(ast.getFieldOffset(field) / 8));
  }
  if (const auto *cast = dyn_cast<CastExpr>(inner); cast && cast->getSubExpr()->isGLValue())
    return placeOf(*cast->getSubExpr(), frame);
  // `x = 1` and `++x` name `x`.
  if (const auto *binary = dyn_cast<BinaryOperator>(inner); binary && binary->isAssignmentOp())
    return placeOf(*binary->getLHS(), frame);
  const auto *call = dyn_cast<CallExpr>(inner);
  if (!call)
    return {};
  const Expr *view = objectOf(*call);
  if (const Expr *result =
          view && isTensorAccessor(view->getType()) ? nullptr : resultOf(*call, frame)) {
    CallFrame callee{*call, frame};
    if (Place place = placeOf(*result, &callee); place.base)
      return place;
  }
  return ofElement(*call, frame);
}

Place FormReader::targetOf(const Expr &pointer, const CallFrame *frame) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  const Expr *inner = bare(pointer);
  if (depth >= mostDepth || !inner->getType()->isPointerType())
    return {};
  if (isa<CXXThisExpr>(inner))
    return ofThis(frame);
  if (const auto *cast = dyn_cast<CastExpr>(inner))
    return cast->getCastKind() == CK_ArrayToPointerDecay ? placeOf(*cast->getSubExpr(), frame)
                                                         : targetOf(*cast->getSubExpr(), frame);
  if (const auto *unary = dyn_cast<UnaryOperator>(inner); unary && unary->getOpcode() == UO_AddrOf)
    return placeOf(*unary->getSubExpr(), frame);
  if (const auto *step = dyn_cast<UnaryOperator>(inner); step && step->isPostfix())
    return targetOf(*step->getSubExpr(), frame);
  if (const auto *binary = dyn_cast<BinaryOperator>(inner); binary && binary->isAdditiveOp()) {
    const Expr *start = binary->getLHS(), *distance = binary->getRHS();
    if (!start->getType()->isPointerType())
      std::swap(start, distance);
    return advanced(targetOf(*start, frame), of(*distance, frame) *
                                                 sizeOf(inner->getType()->getPointeeType()) *
                                                 (binary->getOpcode() == BO_Sub ? -1 : 1));
  }
  if (const auto *name = dyn_cast<DeclRefExpr>(inner); name && variableIn(name))
    return targetOfVariable(*name, frame);
  if (const auto *call = dyn_cast<CallExpr>(inner))
    if (const Expr *result = resultOf(*call, frame)) {
      CallFrame callee{*call, frame};
      return targetOf(*result, &callee);
    }
  Place holder = inner->isGLValue() ? placeOf(*inner, frame) : Place();
  return holder.base && !holder.isTemporary() ? Place{loadOf(*inner, frame)} : Place();
}

const MSPropertyRefExpr *builtInMember(const Stmt &statement) {
  const auto *whole = dyn_cast<PseudoObjectExpr>(&statement);
  const auto *member = dyn_cast_or_null<MSPropertyRefExpr>(
      whole ? whole->getSyntacticForm()->IgnoreParens() : nullptr);
  return member && threadVariableOf(*member) ? member : nullptr;
}

const Expr *objectOf(const CallExpr &call) {
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(&call))
    return member->getImplicitObjectArgument();
  return isa<CXXOperatorCallExpr>(call) && isa_and_nonnull<CXXMethodDecl>(call.getDirectCallee())
             ? call.getArg(0)
             : nullptr;
}

void walk(const Stmt *root, llvm::function_ref<bool(const Stmt &)> visit) {
  llvm::SmallVector<const Stmt *> pending{root};
  while (!pending.empty()) {
    const Stmt *part = pending.pop_back_val();
    if (!part || !visit(*part) || isa<PseudoObjectExpr, UnaryExprOrTypeTraitExpr>(part))
      continue;
    size_t first = pending.size();
    llvm::append_range(pending, part->children());
    std::reverse(pending.begin() + first, pending.end());
  }
}

} // namespace warplint
