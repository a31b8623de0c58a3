#include "plugin/host/interpreter.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace warplint::host {
namespace {

bool hasLayout(const RecordDecl *record) {
  record = record ? record->getDefinition() : nullptr;
  return record && record->isCompleteDefinition() && !record->isInvalidDecl() &&
         !record->isDependentContext();
}

} // namespace

bool Interpreter::neverChanges(const VarDecl &variable) const {
  QualType type = variable.getType();
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (isa<ParmVarDecl>(variable) || variable.isInvalidDecl() || !variable.getAnyInitializer() ||
      type->isReferenceType() || (hasLayout(record) && record->hasMutableFields()))
    return false;
  if (type.isConstant(variable.getASTContext()))
    return true;
  bool isPrivate = variable.isLocalVarDecl() || !variable.isExternallyVisible();
  return isPrivate && !isSystem(variable) && !variable.hasAttr<CUDADeviceAttr>() &&
         !part->survey.written.contains(variable.getCanonicalDecl());
}

std::optional<Format> Interpreter::formatOf(QualType type) const {
  if (type->isPointerType() || type->isNullPtrType())
    return Format{};
  uint64_t bits = 8 * sizeOf(type);
  if (type->isSpecificBuiltinType(BuiltinType::Float) ||
      type->isSpecificBuiltinType(BuiltinType::Double))
    return Format{Format::Kind::Float, static_cast<uint8_t>(bits)};
  if (!type->isIntegralOrEnumerationType() || type->isBitIntType() || bits == 0 || bits > 64)
    return std::nullopt;
  return Format{type->isSignedIntegerOrEnumerationType() ? Format::Kind::Signed
                                                         : Format::Kind::Unsigned,
                static_cast<uint8_t>(bits)};
}

/// 0 where the type does not tell.
uint64_t Interpreter::sizeOf(QualType type) const {
  if (type->isReferenceType())
    return 8;
  const RecordDecl *record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (type->isDependentType() || type->containsErrors() || type->isUndeducedType() ||
      type->isIncompleteType() || type->isFunctionType() || type->isPlaceholderType() ||
      !type->isConstantSizeType() || (record && !hasLayout(record)))
    return 0;
  return part->ast.getTypeSizeInChars(type).getQuantity();
}

Value Interpreter::strideOf(QualType type) {
  uint64_t bytes = sizeOf(type);
  return bytes == 0 || part->survey.text->layoutDiffers(type) ? terms.unknown()
                                                              : terms.constant(bytes);
}

Value Interpreter::newObject(Storage storage) {
  return terms.address(ObjectId{static_cast<uint8_t>(storage)} << 56 | made++);
}

Value Interpreter::newVariable(const VarDecl &variable) {
  return newObject(part->survey.writtenUnseen.contains(&variable) ? Storage::Volatile
                                                                  : Storage::Local);
}

Value Interpreter::fieldAddress(Value object, const FieldDecl &field) {
  // Within a host object any layout will do, as long as it is always the same.
  if (!hasLayout(field.getParent()) ||
      (!object->holdsAddress && part->survey.text->layoutDiffers(*field.getParent())))
    return terms.apply(Opcode::Add, {}, object, terms.unknown());
  return terms.advance(object, part->ast.getFieldOffset(&field) / 8);
}

Value Interpreter::baseAddress(Value object, QualType derived, const CXXBaseSpecifier &base) {
  const CXXRecordDecl *record = derived->getAsCXXRecordDecl();
  if (base.isVirtual() || !hasLayout(record))
    return terms.apply(Opcode::Add, {}, object, terms.unknown());
  const ASTRecordLayout &layout = part->ast.getASTRecordLayout(record);
  return terms.advance(
      object, layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity());
}

/// A static variable may keep their addresses.
void Interpreter::escapeGlobalsIn(const Stmt &initializer) {
  llvm::SmallVector<const Stmt *> pending{&initializer};
  while (!pending.empty()) {
    const Stmt *inner = pending.pop_back_val();
    const auto *name = dyn_cast_or_null<DeclRefExpr>(inner);
    if (const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
        variable && part->survey.written.contains(variable->getCanonicalDecl()))
      state.memory.escape(addressOf(*variable));
    // A constant expression may get an address from a function.
    state.memory.globalsAreExposed |= isa_and_nonnull<CallExpr, CXXConstructExpr>(inner);
    if (inner)
      llvm::append_range(pending, inner->children());
  }
}

void Interpreter::declare(const VarDecl &variable) {
  const Expr *value = variable.getInit();
  if (!variable.hasLocalStorage()) {
    // A static's initialiser runs at most once.
    if (value && !value->isValueDependent() && value->HasSideEffects(part->ast))
      skip(*value);
    else if (value && !variable.getType()->isArithmeticType())
      escapeGlobalsIn(*value);
    return;
  }
  QualType type = variable.getType();
  if (variable.isInvalidDecl()) {
    frame->variables[&variable] = value ? skip(*value) : terms.unknown();
  } else if (type->isReferenceType()) {
    Value referent = evaluate(value);
    frame->variables[&variable] = referent;
  } else {
    Value address = frame->variables[&variable] = newVariable(variable);
    if (value)
      initialize(address, type, value);
    willDestroy(address, type);
    if (variable.hasAttr<CleanupAttr>())
      state.memory.willDestroy(address, Destructor::OfGlobals);
  }
  if (const auto *decomposition = dyn_cast<DecompositionDecl>(&variable))
    for (const BindingDecl *binding : decomposition->flat_bindings()) {
      if (const VarDecl *holder = binding->getHoldingVar())
        declare(*holder);
      Value bound = evaluate(binding->getBinding());
      frame->variables[binding] = bound;
    }
}

Value Interpreter::addressOf(const ValueDecl &variable) {
  if (Value address = frame->variables.lookup(&variable))
    return address;
  if (frame->self && isLambdaCallOperator(frame->function))
    if (Value address = capturedAddress(&variable))
      return address;
  const auto *outer = dyn_cast<VarDecl>(&variable);
  outer = outer ? program.linked(*outer) : nullptr;
  return outer ? outerAddress(*outer) : terms.unknown();
}

/// Where the running lambda's capture of `variable` is, or null. No variable stands for `this`.
Value Interpreter::capturedAddress(const ValueDecl *variable) {
  const CXXRecordDecl *closure = cast<CXXMethodDecl>(frame->function)->getParent();
  for (auto [capture, field] : llvm::zip(closure->captures(), closure->fields())) {
    if (variable ? !capture.capturesVariable() || capture.getCapturedVar() != variable
                 : !capture.capturesThis())
      continue;
    Value address = fieldAddress(frame->self, *field);
    bool indirect = field->getType()->isReferenceType() || capture.getCaptureKind() == LCK_This;
    return indirect ? state.memory.load(address, 8) : address;
  }
  return variable ? nullptr : terms.unknown();
}

/// A global or static variable, or a local of a function that is not being run.
Value Interpreter::outerAddress(const VarDecl &variable) {
  if (variable.getType()->isReferenceType())
    return terms.unknown();
  llvm::SaveAndRestore ownPart(part, &program.partOf(variable));
  Value address = outerVariables.lookup(&variable);
  if (!address && variable.isFileVarDecl() && !variable.getDefinition() &&
      variable.getIdentifier()) {
    if (llvm::is_contained({"optind", "optarg", "optopt"}, variable.getName()))
      return getoptVariable(variable.getName());
    noteMissing(variable);
  }
  if (!address && neverChanges(variable)) {
    address = outerVariables[&variable] = newObject(Storage::Constant);
    // The initialiser ran at another time, of which nothing is known.
    Frame outside;
    llvm::SaveAndRestore ownFrame(frame, &outside);
    llvm::SaveAndRestore ownState(state, State{Memory(terms, watch)});
    initialize(address, variable.getType(), variable.getAnyInitializer());
    Cells cells = state.memory.read(address, sizeOf(variable.getType()));
    llvm::erase_if(cells, [&](const Cell &cell) {
      return gaveUp || (cell.value->holdsAddress && !cell.value->is(Term::Kind::Function) &&
                        !terms.charactersAt(cell.value));
    });
    constants[&variable] = std::move(cells);
  } else if (!address) {
    bool unseen = variable.hasLocalStorage() || isSystem(variable) ||
                  variable.hasAttr<CUDADeviceAttr>() || variable.hasAttr<HIPManagedAttr>() ||
                  llvm::any_of(program.parts, [&](const Part *it) {
                    return llvm::any_of(it->survey.writtenUnseen, [&](const VarDecl *written) {
                      return program.linked(*written) == &variable;
                    });
                  });
    address = outerVariables[&variable] = newObject(unseen ? Storage::Volatile : Storage::Global);
  }
  if (auto found = constants.find(&variable); found != constants.end())
    state.memory.write(address, sizeOf(variable.getType()), found->second);
  return address;
}

void Interpreter::initialize(Value address, QualType type, const Expr *value) {
  if (!value)
    return;
  if (type->isRecordType() || type->isArrayType()) {
    build(address, *value);
    return;
  }
  Value scalar = evaluate(value);
  if (type->isReferenceType() || formatOf(type))
    state.memory.store(address, sizeOf(type), scalar);
  else if (!type->isVoidType())
    state.memory.escape(scalar);
}

void Interpreter::initializeField(Value object, const FieldDecl &field, const Expr *value) {
  if (field.isBitField()) {
    evaluate(value);
    return;
  }
  // In a default member initialiser, `this` is the new object.
  Frame inside{.self = object};
  llvm::SaveAndRestore scope(frame, isa_and_nonnull<CXXDefaultInitExpr>(value) ? &inside : frame);
  initialize(fieldAddress(object, field), field.getType(), value);
}

/// Makes the struct or array `value` at `address`.
void Interpreter::build(Value address, const Expr &value) {
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  if (!step())
    return;
  const Expr *bare = value.IgnoreParens();
  QualType type = value.getType();
  const auto *cast = dyn_cast<CastExpr>(bare);
  if (value.containsErrors() || type.isNull() || value.isInstantiationDependent()) {
    skip(value);
    return;
  }
  if (const auto *literal = dyn_cast<StringLiteral>(bare)) {
    if (uint64_t bytes = sizeOf(type); bytes <= maxElements)
      state.memory.write(address, bytes, state.memory.read(evaluateText(*literal), bytes));
    return;
  }
  if (value.isGLValue()) {
    copy(address, evaluate(&value), type);
  } else if (const auto *construction = dyn_cast<CXXConstructExpr>(bare)) {
    construct(address, *construction);
  } else if (cast && cast->getSubExpr()->getType()->getAsRecordDecl() == type->getAsRecordDecl()) {
    build(address, *cast->getSubExpr());
  } else if (const auto *full = dyn_cast<FullExpr>(bare)) {
    ObjectId firstTemporary = nextLocal();
    build(address, *full->getSubExpr());
    state.memory.runDestructors(firstTemporary);
  } else if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(bare)) {
    build(address, *bound->getSubExpr());
    willDestroy(address, type);
  } else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(bare)) {
    build(address, *argument->getExpr());
  } else if (const auto *initializer = dyn_cast<CXXDefaultInitExpr>(bare)) {
    build(address, *initializer->getExpr());
  } else if (const auto *literal = dyn_cast<CompoundLiteralExpr>(bare)) {
    build(address, *literal->getInitializer());
  } else if (const auto *call = dyn_cast<CallExpr>(bare)) {
    evaluateCall(*call, address);
  } else if (const auto *list = dyn_cast<InitListExpr>(bare)) {
    if (list->isTransparent() || list->isStringLiteralInit())
      build(address, *list->getInit(0));
    else
      buildFromList(address, type, list->inits(), list->getArrayFiller(),
                    list->getInitializedFieldInUnion());
  } else if (const auto *list = dyn_cast<CXXStdInitializerListExpr>(bare)) {
    // Both standard libraries keep a pointer and a length.
    const auto *array = part->ast.getAsConstantArrayType(list->getSubExpr()->getType());
    state.memory.store(address, 8, evaluate(list->getSubExpr()));
    state.memory.store(terms.advance(address, 8), 8, terms.constant(array->getZExtSize()));
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(bare)) {
    for (auto [field, capture] :
         llvm::zip(lambda->getLambdaClass()->fields(), lambda->capture_inits()))
      initializeField(address, *field, capture);
  } else if (const auto *test = dyn_cast<ConditionalOperator>(bare)) {
    branch(
        evaluate(test->getCond()), [&] { build(address, *test->getTrueExpr()); },
        [&] { build(address, *test->getFalseExpr()); });
  } else if (const auto *loop = dyn_cast<ArrayInitLoopExpr>(bare)) {
    copy(address, evaluate(loop->getCommonExpr()->getSourceExpr()), type);
  } else if (isa<ImplicitValueInitExpr>(bare)) {
    zero(address, type);
  } else {
    skip(value);
  }
}

void Interpreter::buildFromList(Value address, QualType type, ArrayRef<Expr *> values,
                                const Expr *filler, const FieldDecl *unionField) {
  if (const ConstantArrayType *array = part->ast.getAsConstantArrayType(type)) {
    QualType element = array->getElementType();
    uint64_t count = array->getZExtSize();
    if (count > maxElements) {
      for (const Expr *value : values)
        if (value && !isa<IntegerLiteral, FloatingLiteral>(value->IgnoreImpCasts()))
          state.memory.escape(evaluate(value));
      return;
    }
    for (uint64_t i = 0; i < count; ++i)
      initialize(terms.advance(address, i * sizeOf(element)), element,
                 i < values.size() ? values[i] : filler);
    return;
  }
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!hasLayout(record))
    return giveUp();
  if (record->isUnion()) {
    if (unionField && !values.empty())
      initializeField(address, *unionField, values.front());
    return;
  }
  for (const CXXBaseSpecifier &base : record->bases())
    if (!values.empty())
      initialize(baseAddress(address, type, base), base.getType(), values.consume_front());
  for (const FieldDecl *field : record->fields())
    if (!values.empty() && !field->isUnnamedBitField())
      initializeField(address, *field, values.consume_front());
}

void Interpreter::zero(Value address, QualType type) {
  if (!step())
    return;
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (formatOf(type)) {
    state.memory.store(address, sizeOf(type), terms.constant(0));
  } else if (const ConstantArrayType *array = part->ast.getAsConstantArrayType(type)) {
    QualType element = array->getElementType();
    if (sizeOf(type) <= 8 * maxElements && array->getZExtSize() <= maxElements)
      for (uint64_t i = 0; i < array->getZExtSize(); ++i)
        zero(terms.advance(address, i * sizeOf(element)), element);
  } else if (hasLayout(record) && !record->isUnion()) {
    for (const CXXBaseSpecifier &base : record->bases())
      zero(baseAddress(address, type, base), base.getType());
    for (const FieldDecl *field : record->fields())
      if (!field->isBitField())
        zero(fieldAddress(address, *field), field->getType());
  }
}

void Interpreter::copy(Value to, Value from, QualType type) {
  // An empty base, and the padding at the end of a base, may hold other members.
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (sizeOf(type) == 0 || (record && record->isEmpty()))
    return;
  uint64_t bytes = part->ast.getTypeInfoDataSizeInChars(type).Width.getQuantity();
  state.memory.write(to, bytes, state.memory.read(from, bytes));
}

Value Interpreter::evaluateNew(const CXXNewExpr &expression) {
  if (expression.getNumPlacementArgs() > 0 || !expression.getOperatorNew() ||
      isa<CXXMethodDecl>(expression.getOperatorNew()))
    return skip(expression);
  Value address = newObject(Storage::Heap);
  if (!expression.isArray()) {
    initialize(address, expression.getAllocatedType(), expression.getInitializer());
    return address;
  }
  evaluate(expression.getArraySize().value_or(nullptr));
  const Expr *value = expression.getInitializer();
  if (value && (isa<InitListExpr>(value) || value->HasSideEffects(part->ast)))
    skip(*value);
  return address;
}

} // namespace warplint::host
