#include "plugin/host/library/call.h"

using namespace clang;

namespace warplint::host {
namespace {

/// Each call repeats all before it.
constexpr size_t maxSteps = 256;
/// The layout of `struct option`.
constexpr uint64_t optionBytes = 32, hasArgumentOffset = 8, flagOffset = 16, valueOffset = 24;

} // namespace

/// The options of this call; none if something about them is unknown.
std::optional<OptionScan::Step> LibraryCall::optionsAsked() {
  Value index = memory.load(interpreter.getoptVariable("optind"), 4);
  std::optional<StringRef> shortOptions = terms.charactersAt(memory.textAt(arguments[2]));
  if (!shortOptions || !index->isConstant() || index->value > arguments[0]->value)
    return std::nullopt;
  OptionScan::Step step{static_cast<int>(index->value), shortOptions->str(), std::nullopt,
                        name == "getopt_long_only"};
  if (arguments.size() < 5 || arguments[3]->isConstant(0))
    return step;
  llvm::SmallSetVector<Value, 4> flags;
  flags.insert(terms.constant(0));
  step.longOptions.emplace();
  for (Value option = arguments[3];; option = terms.advance(option, optionBytes)) {
    Value pointer = memory.load(option, 8);
    if (pointer->isConstant(0))
      return step;
    std::optional<StringRef> word = terms.charactersAt(memory.textAt(pointer));
    Value hasArgument = memory.load(terms.advance(option, hasArgumentOffset), 4);
    Value flag = memory.load(terms.advance(option, flagOffset), 8);
    Value value = memory.load(terms.advance(option, valueOffset), 4);
    if (!word || !hasArgument->isConstant() || !value->isConstant() ||
        !(flag->isConstant(0) || flag->is(Term::Kind::Address)))
      return std::nullopt;
    flags.insert(flag);
    step.longOptions->push_back({word->str(), static_cast<int>(hasArgument->value),
                                 static_cast<unsigned>(llvm::find(flags, flag) - flags.begin()),
                                 static_cast<int>(value->value)});
  }
}

/// The hidden variable "scan" holds 0 before the first call, and then a place in `scans`, plus 1.
bool LibraryCall::invokeGetopt() {
  if (!isOneOf({"getopt", "getopt_long", "getopt_long_only"}) || arguments.size() < 3)
    return false;
  Value hidden = interpreter.getoptVariable("scan");
  Value number = memory.load(hidden, 8);
  if (!number->isConstant() || !arguments[0]->isConstant() || arguments[0]->value == 0 ||
      arguments[0]->value > maxSteps)
    return false;
  Interpreter::Scan now;
  for (uint64_t i = 0; i < arguments[0]->value; ++i) {
    Value pointer = now.pointers.emplace_back(memory.load(terms.advance(arguments[1], 8 * i), 8));
    std::optional<StringRef> word = i == 0 ? "" : terms.charactersAt(memory.textAt(pointer));
    if (!word)
      return false;
    now.calls.words.push_back(word->str());
  }
  if (number->value != 0) {
    // The program must have left `argv` as the last call did.
    const Interpreter::Scan &before = interpreter.scans[number->value - 1];
    if (before.order.size() != now.pointers.size() || before.calls.steps.size() == maxSteps)
      return false;
    for (auto [i, word] : llvm::enumerate(before.order))
      if (now.pointers[i] != before.pointers[word] ||
          now.calls.words[i] != before.calls.words[word])
        return false;
    now = before;
  }
  std::optional<OptionScan::Step> step = optionsAsked();
  if (!step)
    return false;
  now.calls.steps.push_back(*step);

  OptionScan::Result result = now.calls.run();
  auto integer = [&](int value) { return terms.constant(static_cast<uint32_t>(value)); };
  memory.store(interpreter.getoptVariable("optind"), 4, integer(result.index));
  memory.store(interpreter.getoptVariable("optopt"), 4,
               result.returned == '?' || result.returned == ':' ? integer(result.unknownOption)
                                                                : terms.unknown());
  memory.store(interpreter.getoptVariable("optarg"), 8,
               result.argument
                   ? terms.advance(now.pointers[result.argument->first], result.argument->second)
                   : terms.constant(0));
  for (auto [i, word] : llvm::enumerate(result.order))
    memory.store(terms.advance(arguments[1], 8 * i), 8, now.pointers[word]);
  if (result.longIndex >= 0) {
    if (!arguments[4]->isConstant(0))
      memory.store(arguments[4], 4, integer(result.longIndex));
    Value option = terms.advance(arguments[3], optionBytes * result.longIndex);
    if (const auto &found = (*step->longOptions)[result.longIndex]; found.flag != 0)
      memory.store(memory.load(terms.advance(option, flagOffset), 8), 4, integer(found.value));
  }
  now.order = std::move(result.order);
  interpreter.scans.push_back(std::move(now));
  memory.store(hidden, 8, terms.constant(interpreter.scans.size()));
  return give(integer(result.returned));
}

} // namespace warplint::host
