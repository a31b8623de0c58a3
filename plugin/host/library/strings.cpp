#include "plugin/host/library/call.h"

#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace warplint::host {
namespace {

/// A longer text is data. The limit keeps `s += s` in a loop from filling the memory.
constexpr size_t maxLength = 4096;

} // namespace

void LibraryCall::setString(Value string, Value text) {
  memory.write(string, 16, Cell{0, 8, text});
}

Value LibraryCall::join(Value first, Value second) {
  return onTexts("join", {first, second}, [&](Texts known) {
    std::string both = (known[0] + known[1]).str();
    return both.size() <= maxLength ? terms.text(both) : nullptr;
  });
}

bool LibraryCall::invokeString() {
  size_t count = arguments.size();
  if (name == "construct" && count > 0 && familyOf(typeOf(count - 1)) == Family::Allocator)
    --count;
  if (count == 0 && isOneOf({"construct", "clear"})) {
    setString(call.self, terms.text(""));
    return true;
  }
  if (!isOneOf({"construct", "=", "assign", "+=", "append", "push_back"}))
    return invokeStringQuery(memory.load(call.self, 8));
  Value text = count == 1 ? textArgument(0) : nullptr;
  if (!text)
    return false;
  if (isOneOf({"+=", "append", "push_back"}))
    text = join(memory.load(call.self, 8), text);
  if (call.written[0]->isXValue() && familyOf(typeOf(0)) == Family::String)
    setString(arguments[0], terms.unknown());
  setString(call.self, text);
  return give(call.self);
}

bool LibraryCall::invokeStringQuery(Value text) {
  if (isOneOf({"size", "length"}))
    return give(lengthOf(text));
  if (name == "empty")
    return give(areEqual(text, terms.text("")));
  if (name == "c_str") {
    // A write through `operator[]` makes the string escape, and with it this buffer.
    Value field = terms.advance(call.self, 8);
    Value buffer = interpreter.newBuffer(text);
    for (const Cell &earlier : memory.read(field, 8))
      memory.escape(earlier.value);
    if (field->is(Term::Kind::Address) && field->operands[0]->isConstant())
      memory.store(field, 8, buffer);
    else
      memory.escape(buffer);
    return give(buffer);
  }

  // The other arguments are positions and lengths.
  llvm::SmallVector<Value, 2> texts{text};
  llvm::SmallVector<size_t, 2> numbers;
  std::string key = name.str();
  for (auto [position, argument] : llvm::enumerate(arguments)) {
    if (Value other = textArgument(position))
      texts.push_back(other);
    else if (argument->isConstant() && typeOf(position)->isIntegerType())
      key += " " + llvm::utostr(numbers.emplace_back(argument->value));
    else
      return false;
  }
  auto part = [&] {
    return onTexts(key, text, [&](Texts known) {
      return terms.text(known[0].substr(numbers[0], numbers[1]));
    });
  };
  if (name == "substr" && numbers.size() == 2) {
    setString(call.result, part());
    return true;
  }
  if (name == "compare" && texts.size() == 2 && (numbers.empty() || numbers.size() == 2) &&
      (numbers.empty() || typeOf(0)->isIntegerType()))
    return giveOrder(numbers.empty() ? text : part(), texts[1]);
  if (isOneOf({"[]", "at", "front", "back"}) && call.expression == interpreter.inspected) {
    Value character = interpreter.newObject();
    memory.store(
        character, 1, onTexts(key, text, [&](Texts known) {
          size_t at = name == "back" ? known[0].size() - 1 : name == "front" ? 0 : numbers[0];
          return terms.constant(at < known[0].size() ? static_cast<uint8_t>(known[0][at]) : 0);
        }));
    return give(character);
  }
  if (texts.size() == 2 && isOneOf({"starts_with", "ends_with"}))
    return give(onTexts(key, texts, [&](Texts known) {
      return terms.constant(name == "ends_with" ? known[0].ends_with(known[1])
                                                : known[0].starts_with(known[1]));
    }));
  if (texts.size() != 2 || numbers.size() != 1 ||
      !isOneOf({"find", "rfind", "find_first_of", "find_last_of", "find_first_not_of"}))
    return false;
  return give(onTexts(key, texts, [&](Texts known) {
    std::string_view in = known[0], wanted = known[1];
    return terms.constant(name == "find"            ? in.find(wanted, numbers[0])
                          : name == "rfind"         ? in.rfind(wanted, numbers[0])
                          : name == "find_first_of" ? in.find_first_of(wanted, numbers[0])
                          : name == "find_last_of"  ? in.find_last_of(wanted, numbers[0])
                                                    : in.find_first_not_of(wanted, numbers[0]));
  }));
}

/// The functions on strings and streams that are no members.
bool LibraryCall::invokeStringFunction() {
  if (!call.callee->isInStdNamespace() || arguments.empty())
    return false;
  if (name == "to_string" && typeOf(0)->isIntegerType()) {
    Value number =
        interpreter.convert(arguments[0], typeOf(0), call.callee->getASTContext().LongTy);
    bool isKnown = number->isConstant() && number->value <= INT64_MAX;
    setString(call.result, isKnown ? terms.text(llvm::utostr(number->value)) : terms.unknown());
    return true;
  }
  if (arguments.size() != 2)
    return false;
  if (name == ">>" && familyOf(typeOf(0)) == Family::Stream)
    return extract(arguments[0], 1);
  if (!isOneOf({"==", "!=", "+"}) ||
      (familyOf(typeOf(0)) != Family::String && familyOf(typeOf(1)) != Family::String))
    return false;
  Value first = textArgument(0), second = textArgument(1);
  if (!first || !second)
    return false;
  if (name != "+")
    return give(name == "==" ? areEqual(first, second) : terms.isZero(areEqual(first, second)));
  for (auto [written, address] : llvm::zip(call.written, arguments))
    if (written->isXValue() && familyOf(written->getType()) == Family::String)
      setString(address, terms.unknown());
  setString(call.result, join(first, second));
  return true;
}

} // namespace warplint::host
