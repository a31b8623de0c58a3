#include "plugin/host/library/call.h"

#include <llvm/ADT/SmallPtrSet.h>

using namespace clang;

namespace warplint::host {

/// All pairs lie in one object, so that an iterator which escapes takes the whole map with it.
bool LibraryCall::invokeMap() {
  QualType keyType = typeArgument(*owner, 0), mapped = typeArgument(*owner, 1);
  uint64_t keyBytes = interpreter.sizeOf(keyType), mappedBytes = interpreter.sizeOf(mapped);
  if (keyBytes == 0 || mappedBytes == 0)
    return false;
  const ASTContext &ast = owner->getASTContext();
  uint64_t alignment = ast.getTypeAlignInChars(mapped).getQuantity();
  uint64_t mappedOffset = llvm::alignTo(keyBytes, alignment);
  uint64_t stride = llvm::alignTo(mappedOffset + mappedBytes,
                                  std::max<uint64_t>(alignment, std::min<uint64_t>(keyBytes, 8)));
  auto keyAt = [&](Value address) -> Value {
    Value key = memory.load(address, std::min<uint64_t>(keyBytes, 8));
    return key->isConstant() || terms.charactersAt(key) ? key : nullptr;
  };

  if (name == "construct") {
    Value pairs = interpreter.newObject(Storage::Heap);
    std::optional<Elements> given = elementsGiven();
    if (!arguments.empty() &&
        (!given || !given->count->isConstant() || !isPlain(mapped) ||
         given->count->value > maxElements || typeOf(0)->getAsCXXRecordDecl() == nullptr ||
         typeOf(0)->getAsCXXRecordDecl()->getName() != "initializer_list"))
      return false;
    llvm::SmallPtrSet<Value, 8> keys;
    for (uint64_t i = 0; given && i < given->count->value; ++i) {
      Value pair = terms.advance(given->first, i * stride);
      Value key = keyAt(pair);
      if (!key)
        return false;
      if (keys.insert(key).second)
        memory.write(terms.advance(pairs, (keys.size() - 1) * stride), stride,
                     memory.read(pair, stride));
    }
    setVector(call.self, pairs, terms.constant(keys.size()));
    return true;
  }

  Value pairs = memory.load(call.self, 8), count = memory.load(terms.advance(call.self, 8), 8);
  if (!pairs->is(Term::Kind::Address) || !count->isConstant() || count->value >= maxElements)
    return false;
  Value end = terms.advance(pairs, maxElements * stride);
  if (arguments.empty() && isOneOf({"size", "empty", "end", "cend"}))
    return give(name == "size" ? count : name == "empty" ? terms.isZero(count) : end);
  if (arguments.size() != 1 || !isOneOf({"[]", "at", "find", "count", "contains"}) ||
      !call.callee->getASTContext().hasSameUnqualifiedType(typeOf(0), keyType))
    return false;
  Value key = keyAt(arguments[0]);
  Value found = end;
  for (uint64_t i = 0; key && i < count->value && found == end; ++i) {
    Value pair = terms.advance(pairs, i * stride);
    Value other = keyAt(pair);
    key = other ? key : nullptr;
    found = other == key ? pair : end;
  }
  if (!key)
    return false;
  if (!isOneOf({"[]", "at"}))
    return give(name == "find" ? found : terms.constant(found != end));
  if (found == end) {
    if (name == "at" || !hasPlainDefault(mapped))
      return false;
    found = terms.advance(pairs, count->value * stride);
    putElement(found, keyType, arguments[0], keyType);
    makeDefault(terms.advance(found, mappedOffset), mapped);
    setVector(call.self, pairs, terms.advance(count, 1));
    if (call.written[0]->isXValue() && familyOf(keyType) == Family::String)
      setString(arguments[0], terms.unknown());
  }
  return give(terms.advance(found, mappedOffset));
}

bool LibraryCall::invokeMapIterator() {
  llvm::SmallVector<Value, 2> iterators;
  if (owner && name != "construct")
    iterators.push_back(call.self);
  for (auto [position, argument] : llvm::enumerate(arguments)) {
    if (familyOf(typeOf(position)) != Family::MapIterator)
      return false;
    iterators.push_back(argument);
  }
  if (iterators.size() == 2 && isOneOf({"==", "!="})) {
    Value same =
        terms.apply(Opcode::Equal, {}, memory.load(iterators[0], 8), memory.load(iterators[1], 8));
    return give(name == "==" ? same : terms.isZero(same));
  }
  if (name == "construct" && iterators.empty())
    return true;
  if (!owner || iterators.size() != 1 || !isOneOf({"construct", "*", "->"}))
    return false;
  memory.store(name == "construct" ? call.self : call.result, 8, memory.load(iterators[0], 8));
  return true;
}

} // namespace warplint::host
