#include "plugin/host/interpreter.h"

using namespace clang;

namespace warplint::host {

/// Where its table's pointer would be, an object holds the constructor that made it. With multiple
/// or virtual bases it holds nothing, as a call would need `this` adjusted.
void Interpreter::setDynamicType(const CXXConstructorDecl &constructor) {
  const CXXRecordDecl *record = constructor.getParent();
  if (!record->isDynamicClass())
    return;
  const CXXRecordDecl *root = record;
  while (root->getNumBases() == 1 && root->getNumVBases() == 0)
    root = root->bases_begin()->getType()->getAsCXXRecordDecl();
  if (root->getNumBases() == 0)
    return state.memory.store(frame->self, 8, terms.function(&constructor));
  for (const CXXBaseSpecifier &base : record->bases())
    if (base.isVirtual() || base.getType()->getAsCXXRecordDecl()->isDynamicClass())
      state.memory.write(
          baseAddress(frame->self, constructor.getFunctionObjectParameterType(), base), 8, {});
}

void Interpreter::invokeVirtual(const Call &call) {
  Value maker = state.memory.load(call.self, 8);
  if (!maker->holdsAddress)
    return skipCall(call);
  forEachFunction(maker, [&](const FunctionDecl *function) {
    const auto *constructor = dyn_cast_or_null<CXXConstructorDecl>(function);
    Call inner = call;
    inner.callee = constructor ? cast<CXXMethodDecl>(call.callee)
                                     ->getCorrespondingMethodInClass(constructor->getParent())
                               : nullptr;
    if (inner.callee && call.callee->getASTContext().hasSameType(inner.callee->getReturnType(),
                                                                 call.callee->getReturnType()))
      invoke(inner);
    else
      skipCall(call);
  });
}

void Interpreter::construct(Value address, const CXXConstructExpr &expression) {
  if (expression.requiresZeroInitialization())
    zero(address, expression.getType());
  Call call{.expression = &expression,
            .callee = expression.getConstructor(),
            .written = {expression.getArgs(), expression.getNumArgs()}};
  if (expression.isElidable() && part->ast.getLangOpts().ElideConstructors)
    if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(call.written[0]))
      return build(address, *temporary->getSubExpr());
  if (expression.isListInitialization())
    for (const Expr *argument : call.written)
      call.arguments.push_back(evaluate(argument));
  else
    call.arguments = evaluateUnordered(call.written);
  call.self = address;
  call.result = newObject();
  const ConstantArrayType *array = part->ast.getAsConstantArrayType(expression.getType());
  if (!array || call.callee->isTrivial())
    return invoke(call);
  uint64_t count = part->ast.getConstantArrayElementCount(array);
  if (count > 16)
    return skipCall(call);
  for (uint64_t i = 0; i < count; ++i) {
    call.self = terms.advance(address, i * sizeOf(part->ast.getBaseElementType(array)));
    invoke(call);
  }
}

void Interpreter::runInitializers(const CXXConstructorDecl &constructor) {
  Value self = frame->self;
  QualType type = constructor.getFunctionObjectParameterType();
  bool hasType = false;
  for (const CXXCtorInitializer *initializer : constructor.inits()) {
    const Expr *value = initializer->getInit();
    if (initializer->isAnyMemberInitializer() && !std::exchange(hasType, true))
      setDynamicType(constructor);
    if (isa<CXXInheritedCtorInitExpr>(value))
      return giveUp();
    if (initializer->isDelegatingInitializer()) {
      initialize(self, type, value);
    } else if (initializer->isBaseInitializer()) {
      const auto *base = llvm::find_if(constructor.getParent()->bases(), [&](const auto &direct) {
        return part->ast.hasSameUnqualifiedType(direct.getType(),
                                                QualType(initializer->getBaseClass(), 0));
      });
      if (base == constructor.getParent()->bases_end())
        return giveUp();
      initialize(baseAddress(self, type, *base), base->getType(), value);
    } else {
      Value holder = self;
      if (const IndirectFieldDecl *indirect = initializer->getIndirectMember())
        for (const NamedDecl *link : indirect->chain().drop_back())
          holder = fieldAddress(holder, *cast<FieldDecl>(link));
      initializeField(holder, *initializer->getAnyMember(), value);
    }
  }
  if (!hasType)
    setDynamicType(constructor);
}

} // namespace warplint::host
