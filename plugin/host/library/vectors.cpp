#include "plugin/host/library/call.h"

using namespace clang;

namespace warplint::host {
namespace {

bool isFew(Value count) { return count->isConstant() && count->value <= maxElements; }

/// What a pointer or a vector's iterator points to; null for another type.
QualType targetOf(QualType iterator) {
  const CXXRecordDecl *record = iterator->getAsCXXRecordDecl();
  if (record && record->getName() == "__normal_iterator")
    iterator = typeArgument(*record, 0);
  return iterator->isPointerType() ? iterator->getPointeeType() : QualType();
}

} // namespace

/// `type` must have a plain default.
void LibraryCall::makeDefault(Value address, QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (familyOf(record) == Family::String)
    setString(address, terms.text(""));
  else if (!record || record->hasTrivialDefaultConstructor())
    interpreter.zero(address, type);
  else
    for (const FieldDecl *field : record->fields())
      makeDefault(interpreter.fieldAddress(address, *field), field->getType());
}

Value LibraryCall::elementAt(const Elements &elements, Value index) {
  return terms.apply(Opcode::Add, {}, elements.first,
                     terms.apply(Opcode::Multiply, {}, index, interpreter.strideOf(elements.type)));
}

/// Makes an element from the object at `source`. Returns false if that takes code that is not
/// modelled. A null `address` only asks.
bool LibraryCall::putElement(Value address, QualType type, Value source, QualType sourceType) {
  bool isCopy =
      call.callee->getASTContext().hasSameUnqualifiedType(type, sourceType) && isPlain(type);
  bool isNumber = type->isArithmeticType() && sourceType->isArithmeticType();
  bool isText = familyOf(type) == Family::String &&
                (sourceType->isPointerType() || sourceType->isArrayType());
  if (!address)
    return isCopy || isNumber || isText;
  uint64_t bytes = interpreter.sizeOf(type);
  if (isText)
    setString(address, memory.textAt(sourceType->isArrayType() ? source : memory.load(source, 8)));
  else if (isNumber || (isCopy && type->isScalarType() && interpreter.formatOf(type)))
    memory.store(
        address, bytes,
        interpreter.convert(memory.load(source, interpreter.sizeOf(sourceType)), sourceType, type));
  else if (isCopy)
    memory.write(address, bytes, memory.read(source, bytes));
  return isCopy || isNumber || isText;
}

/// The elements of a vector, a list or a range of iterators that the call is given.
std::optional<LibraryCall::Elements> LibraryCall::elementsGiven() {
  if (arguments.empty())
    return std::nullopt;
  const CXXRecordDecl *record = typeOf(0)->getAsCXXRecordDecl();
  if (llvm::is_contained({Family::Vector, Family::DeviceVector}, familyOf(record)) ||
      (record && record->isInStdNamespace() && record->getName() == "initializer_list"))
    return Elements{memory.load(arguments[0], 8), memory.load(terms.advance(arguments[0], 8), 8),
                    typeArgument(*record, 0)};
  QualType type = targetOf(typeOf(0));
  if (type.isNull() || arguments.size() < 2 || !call.written[0]->isPRValue())
    return std::nullopt;
  auto pointer = [&](unsigned i) { return record ? memory.load(arguments[i], 8) : arguments[i]; };
  Value bytes = terms.apply(Opcode::Subtract, {}, pointer(1), pointer(0));
  return Elements{pointer(0), terms.apply(Opcode::Divide, {}, bytes, interpreter.strideOf(type)),
                  type};
}

void LibraryCall::setVector(Value vector, Value elements, Value count) {
  memory.write(vector, 16, {{0, 8, elements}, {8, 8, count}});
}

Value LibraryCall::newElements(Value count, QualType type) {
  if (family != Family::DeviceVector)
    return interpreter.newObject(Storage::Heap);
  Value allocation = terms.allocation();
  interpreter.origins.noteAllocation(
      allocation, terms.apply(Opcode::Multiply, {}, count, interpreter.strideOf(type)));
  // An empty vector has a null pointer.
  return count->isConstant(0) ? terms.constant(0) : allocation;
}

/// A constructor or an assignment.
bool LibraryCall::fillVector(QualType type) {
  std::optional<Elements> given = elementsGiven();
  size_t count = arguments.size();
  if (count > 0 && familyOf(typeOf(count - 1)) == Family::Allocator)
    --count;
  if (!given && count > 0 && !typeOf(0)->isIntegerType())
    return false;
  bool isNew = name == "construct";
  Value old = isNew ? nullptr : memory.load(call.self, 8);
  if (given && call.written[0]->isXValue() && typeOf(0)->getAsCXXRecordDecl() == owner) {
    if (old && !hasQuietDestructor(type)) {
      memory.escape(old);
      runUnseen();
    }
    setVector(arguments[0], newElements(terms.constant(0), type), terms.constant(0));
    setVector(call.self, given->first, given->count);
    return give(call.self);
  }

  Value size = given ? given->count : count > 0 ? arguments[0] : terms.constant(0);
  // An assignment may keep the old elements' place, and so the pointers to it.
  Elements own{old && old->holdsAddress ? old : newElements(size, type), size, type};
  QualType sourceType = given ? given->type : count > 1 ? typeOf(1) : QualType();
  bool isModelled = sourceType.isNull() ? size->isConstant(0) || hasPlainDefault(type)
                                        : putElement(nullptr, type, nullptr, sourceType);
  if (old && old != own.first)
    memory.escape(own.first);
  isModelled &= !old || hasQuietDestructor(type);
  if (!isModelled) {
    memory.escape(own.first);
    runUnseen();
  } else if (isFew(size) && family == Family::Vector) {
    for (uint64_t i = 0; i < size->value && interpreter.step(); ++i) {
      Value element = elementAt(own, terms.constant(i));
      if (sourceType.isNull())
        makeDefault(element, type);
      else
        putElement(element, type, given ? elementAt(*given, terms.constant(i)) : arguments[1],
                   sourceType);
    }
  } else if (!sourceType.isNull()) {
    memory.escapeContents(given ? given->first : arguments[1]);
    memory.forgetBehind(own.first);
  }
  if (given && call.written[0]->isXValue() && familyOf(typeOf(0)) != Family::None) {
    memory.escape(given->first);
    memory.write(arguments[0], 16, {});
  }
  setVector(call.self, own.first, size);
  return give(call.self);
}

void LibraryCall::resizeVector(const Elements &own) {
  Value size = arguments[0];
  bool hasValue = arguments.size() > 1;
  if (!isPlain(own.type) || (!hasValue && !hasPlainDefault(own.type))) {
    memory.escape(own.first);
    runUnseen();
  } else if (isFew(size) && own.count->isConstant() && family == Family::Vector) {
    for (uint64_t i = own.count->value; i < size->value && interpreter.step(); ++i) {
      Value element = elementAt(own, terms.constant(i));
      memory.write(element, interpreter.sizeOf(own.type), {});
      if (hasValue)
        putElement(element, own.type, arguments[1], own.type);
      else
        makeDefault(element, own.type);
    }
  } else {
    memory.escapeContents(arguments.back());
    memory.forgetBehind(own.first);
  }
  Value first = own.first;
  // A vector that shrinks keeps its larger allocation.
  if (family == Family::DeviceVector)
    first = own.count->isConstant(0) && first->isConstant(0) ? newElements(size, own.type)
                                                             : terms.allocation();
  setVector(call.self, first, size);
}

bool LibraryCall::invokeVector() {
  QualType type = typeArgument(*owner, 0);
  if (interpreter.sizeOf(type) == 0)
    return false;
  if (name == "construct")
    return fillVector(type);
  Value countField = terms.advance(call.self, 8);
  Elements own{memory.load(call.self, 8), memory.load(countField, 8), type};
  // The elements stay one object here, though the library may move them.
  if (isOneOf({"=", "assign", "resize", "reserve", "shrink_to_fit", "push_back", "emplace_back"}) &&
      interpreter.lentElements.contains(own.first))
    terms.unsettle(own.first);
  if (isOneOf({"=", "assign"}))
    return fillVector(type);
  Value last = terms.apply(Opcode::Subtract, {}, own.count, terms.constant(1));
  if (name == "size")
    return give(own.count);
  if (name == "empty")
    return give(terms.isZero(own.count));
  // Each is one pointer, whether raw, an iterator or a reference.
  if (interpreter.sizeOf(call.callee->getReturnType()) == 8) {
    if (name == "data" && own.first->is(Term::Kind::Address)) {
      interpreter.lentElements.insert(own.first);
      // An empty vector may have a null pointer.
      if (!own.count->isConstant() || own.count->value == 0)
        terms.unsettle(own.first);
    }
    if (isOneOf({"data", "begin", "cbegin", "front"}))
      return give(own.first);
    if (isOneOf({"end", "cend"}))
      return give(elementAt(own, own.count));
    if (isOneOf({"[]", "at", "back"}))
      return give(elementAt(own, name == "back" ? last : arguments[0]));
  }
  if (name == "resize") {
    resizeVector(own);
    return true;
  }
  if (name == "swap") {
    Cells theirs = memory.read(arguments[0], 16);
    setVector(arguments[0], own.first, own.count);
    memory.write(call.self, 16, theirs);
    return true;
  }
  if (family == Family::DeviceVector)
    return false;

  bool adds = isOneOf({"push_back", "emplace_back"});
  bool isCounted = adds || isOneOf({"pop_back", "clear", "reserve", "shrink_to_fit"});
  Value end = elementAt(own, own.count);
  bool isModelled =
      isCounted && isPlain(type) &&
      (!adds || (arguments.size() == 1 && putElement(end, type, arguments[0], typeOf(0))));
  if (isModelled && adds && call.written[0]->isXValue() && typeOf(0).isDestructedType())
    memory.write(arguments[0], interpreter.sizeOf(typeOf(0)), {});
  if (!isModelled) {
    memory.escape(own.first);
    runUnseen();
  }
  if (!isCounted) {
    // No library keeps a pointer to the vector itself, so its next size can be known again.
    if (!cast<CXXMethodDecl>(call.callee)->isConst() && !isOneOf({"rbegin", "rend"}))
      memory.write(call.self, 16, {});
    return true;
  }
  memory.store(countField, 8,
               adds                 ? terms.advance(own.count, 1)
               : name == "pop_back" ? last
               : name == "clear"    ? terms.constant(0)
                                    : own.count);
  return give(end);
}

} // namespace warplint::host
