#include "plugin/host/library/call.h"

using namespace clang;

namespace warplint::host {

/// `raw_pointer_cast(v.data())`, `v.data().get()` and `raw_pointer_cast(&v[0])`.
bool LibraryCall::invokeDevicePointer() {
  if (interpreter.sizeOf(call.callee->getReturnType()) != 8)
    return false;
  if (owner)
    return arguments.empty() && isOneOf({"get", "&"}) && give(memory.load(call.self, 8));
  return name == "raw_pointer_cast" && arguments.size() == 1 &&
         familyOf(typeOf(0)) == Family::DevicePointer && give(memory.load(arguments[0], 8));
}

bool LibraryCall::invokeSmartPointer() {
  auto isRaw = [](QualType type) { return type->isPointerType() || type->isNullPtrType(); };
  QualType target = typeArgument(*owner, 0);
  if (const ArrayType *array = target->getAsArrayTypeUnsafe())
    target = array->getElementType();
  QualType returned = call.callee->getReturnType();
  if (isOneOf({"get", "->", "*", "[]", "bool", "release"})) {
    // A deleter may name a class for the pointer.
    if (returned->isRecordType())
      return false;
    Value pointer = memory.load(call.self, 8);
    if (name == "release")
      memory.store(call.self, 8, terms.constant(0));
    return give(name == "bool" ? terms.isNonZero(pointer)
                : name == "[]" ? elementAt({pointer, nullptr, target}, arguments[0])
                               : pointer);
  }
  if (!isOneOf({"construct", "=", "reset"}))
    return false;

  Value pointer = terms.constant(0);
  bool isMoved = false;
  if (!arguments.empty() && isRaw(typeOf(0)) && call.written[0]->isPRValue()) {
    // A pointer to a derived class would need its offset.
    QualType given = typeOf(0)->getPointeeType();
    if (!given.isNull() && !target->isVoidType() &&
        !call.callee->getASTContext().hasSameUnqualifiedType(given, target))
      return false;
    pointer = arguments[0];
  } else if (arguments.size() == 1 && typeOf(0)->getAsCXXRecordDecl() == owner) {
    pointer = memory.load(arguments[0], 8);
    isMoved = call.written[0]->isXValue();
  } else if (!arguments.empty()) {
    return false;
  }
  // A deleter is copied, or runs on the old object.
  Value old = name == "construct" ? terms.constant(0) : memory.load(call.self, 8);
  if (!old->isConstant(0) || arguments.size() > 1) {
    memory.escape(old);
    runUnseen();
  }
  if (isMoved)
    memory.store(arguments[0], 8, terms.constant(0));
  memory.store(call.self, 8, pointer);
  return give(call.self);
}

} // namespace warplint::host
