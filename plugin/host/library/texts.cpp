#include "plugin/host/library/call.h"

#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace warplint::host {

Value LibraryCall::textArgument(unsigned argument) {
  QualType type = typeOf(argument);
  Value value = arguments[argument];
  if (familyOf(type) == Family::String)
    return memory.load(value, 8);
  if (type->isPointerType() || type->isArrayType()) {
    if (!type->getPointeeOrArrayElementType()->isCharType())
      return nullptr;
    bool isIndirect = type->isPointerType() && call.written[argument]->isGLValue();
    return memory.textAt(isIndirect ? memory.load(value, 8) : value);
  }
  if (!type->isCharType() || !call.written[argument]->isPRValue())
    return nullptr;
  return value->isConstant() ? terms.text(std::string(1, static_cast<char>(value->value)))
                             : remembered("character", value);
}

Value LibraryCall::onTexts(const llvm::Twine &key, ArrayRef<Value> texts,
                           llvm::function_ref<Value(Texts)> known) {
  llvm::SmallVector<StringRef, 2> characters;
  for (auto [position, text] : llvm::enumerate(texts)) {
    if (text->isSmallChoice()) {
      llvm::SmallVector<Value, 2> ifTrue(texts), ifFalse(texts);
      ifTrue[position] = text->operands[1];
      ifFalse[position] = text->operands[2];
      return terms.choice(text->operands[0], onTexts(key, ifTrue, known),
                          onTexts(key, ifFalse, known));
    }
    if (std::optional<StringRef> found = terms.charactersAt(text))
      characters.push_back(*found);
  }
  Value result = characters.size() == texts.size() ? known(characters) : nullptr;
  return result ? result : remembered(key, texts);
}

/// A known text is compared as a number of its own, so a word that equals "a" differs from "b".
Value LibraryCall::areEqual(Value first, Value second) {
  if (second->isSmallChoice())
    std::swap(first, second);
  if (first->isSmallChoice())
    return terms.choice(first->operands[0], areEqual(first->operands[1], second),
                        areEqual(first->operands[2], second));
  for (auto [one, other] : {std::pair(first, second), std::pair(second, first)})
    if (one == interpreter.programName && terms.charactersAt(other).value_or("").starts_with("-"))
      return terms.constant(0);
  auto number = [&](Value text) {
    return terms.charactersAt(text) ? terms.constant(text->value) : text;
  };
  return terms.apply(Opcode::Equal, {}, number(first), number(second));
}

Value LibraryCall::lengthOf(Value text) {
  return onTexts("length", text, [&](Texts known) { return terms.constant(known[0].size()); });
}

bool LibraryCall::giveOrder(Value first, Value second) {
  Value isLess = onTexts("less", {first, second},
                         [&](Texts known) { return terms.constant(known[0] < known[1]); });
  // Only the sign is specified, and libraries differ in the rest.
  Value order = call.expression == interpreter.inspected
                    ? terms.choice(isLess, terms.constant(UINT32_MAX), terms.constant(1))
                    : terms.unknown();
  return give(terms.choice(areEqual(first, second), terms.constant(0), order));
}

bool LibraryCall::invokeCText() {
  if (arguments.size() == 1 && arguments[0]->isConstant() && arguments[0]->value < 128) {
    auto c = static_cast<char>(arguments[0]->value);
    if (isOneOf({"tolower", "toupper"}))
      return give(terms.constant(name == "tolower" ? llvm::toLower(c) : llvm::toUpper(c)));
    if (isOneOf({"isdigit", "isalpha", "isspace"}) && call.expression == interpreter.inspected)
      return give(terms.constant(name == "isdigit"   ? llvm::isDigit(c)
                                 : name == "isalpha" ? llvm::isAlpha(c)
                                                     : llvm::isSpace(c)));
  }
  Value text = name.starts_with("str") && !arguments.empty() ? textArgument(0) : nullptr;
  if (!text)
    return false;
  if (name == "strlen")
    return give(lengthOf(text));
  if (name == "strdup")
    return give(interpreter.newBuffer(text));
  if (arguments.size() < 2)
    return false;

  Value other = textArgument(1);
  if (isOneOf({"strchr", "strrchr"}) && arguments[1]->isConstant() && arguments[1]->value != 0)
    other = terms.text(std::string(1, static_cast<char>(arguments[1]->value)));
  if (!other)
    return false;
  if (isOneOf({"strcmp", "strncmp", "strcasecmp", "strncasecmp"})) {
    if (arguments.size() > 2 && !arguments[2]->isConstant())
      return true;
    size_t most = arguments.size() > 2 ? arguments[2]->value : StringRef::npos;
    auto compared = [&](Value whole) {
      return onTexts(name + llvm::Twine(most), whole, [&](Texts known) {
        StringRef part = known[0].take_front(most);
        return terms.text(name.contains("case") ? part.lower() : part.str());
      });
    };
    return name == "strcmp" ? giveOrder(text, other) : giveOrder(compared(text), compared(other));
  }
  std::optional<StringRef> known = terms.charactersAt(text), wanted = terms.charactersAt(other);
  if (isOneOf({"strchr", "strrchr", "strstr"}) && known && wanted) {
    size_t at = name == "strrchr" ? known->rfind(*wanted) : known->find(*wanted);
    return give(at == StringRef::npos ? terms.constant(0) : terms.advance(arguments[0], at));
  }
  if (name == "strcpy" && wanted) {
    memory.write(arguments[0], wanted->size() + 1, memory.read(other, wanted->size() + 1));
    return give(arguments[0]);
  }
  return false;
}

} // namespace warplint::host
