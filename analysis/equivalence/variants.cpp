// The trials that are made from another trial, by changing its arguments.

#include "analysis/equivalence/trials.h"

#include "support/wording.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint::equivalence {
namespace {

/// Adds the trial with `change` made to each pointer into `buffer`, if the old kernel gets one.
void addWithPointers(std::vector<Trial> &trials, const Trial &trial, size_t buffer,
                     const std::string &text, llvm::function_ref<uint64_t(uint64_t)> change) {
  Trial variant = trial;
  for (Start &start : variant.starts) {
    start.bufferBytes.clear();
    for (auto &[place, scalar] : start.arguments)
      if (bufferAt(scalar.bits) == buffer)
        scalar.bits = change(scalar.bits);
  }
  variant.sizes += ", " + inQuotes(trial.buffers[buffer].name) + text;
  if (variant.starts[0].arguments != trial.starts[0].arguments)
    addTrial(trials, std::move(variant), Trial::Kind::Variant);
}

void addMisaligned(std::vector<Trial> &trials, const Trial &trial, size_t buffer) {
  for (unsigned bytes : {1, 2, 4, 8})
    addWithPointers(trials, trial, buffer,
                    " " + counted(bytes, "byte") + " past an aligned address",
                    [&](uint64_t address) { return address + bytes; });
}

/// The buffers whose addresses a branch depends on.
std::set<size_t> testedBuffers(const Trial &trial, Both<const Code *> codes) {
  std::set<size_t> tested;
  for (auto [code, start] : llvm::zip(codes, trial.starts))
    for (auto [index, parameter] : llvm::enumerate(code->parameters))
      if (parameter.role.kind == Role::Kind::Pointer &&
          llvm::any_of(code->branches, [index = index](const Branch &branch) {
            return (branch.dependences & depends::parameter(index)) != 0;
          }))
        tested.insert(bufferAt(start.argument(parameter).bits));
  std::erase_if(tested, [&](size_t buffer) { return buffer >= trial.buffers.size(); });
  return tested;
}

std::set<uint64_t> largeArguments(const Code &code, const Start &start) {
  std::set<uint64_t> numbers;
  for (const Parameter &parameter : code.parameters)
    if (uint64_t bits = start.argument(parameter).bits;
        parameter.role.kind == Role::Kind::Number && bits >= 256 && bits <= INT32_MAX)
      numbers.insert(bits);
  return numbers;
}

/// The trial with `change` made to each of the `numbers` among its integer arguments.
Trial withNumbers(Trial trial, Both<const Code *> codes, const std::set<uint64_t> &numbers,
                  llvm::function_ref<uint64_t(uint64_t)> change) {
  std::vector<std::string> parts;
  for (unsigned side : {0, 1})
    for (const Parameter &parameter : codes[side]->parameters) {
      uint64_t &bits = trial.starts[side].arguments[{parameter.position, parameter.offset}].bits;
      if (parameter.role.kind != Role::Kind::Number || !numbers.contains(bits))
        continue;
      bits = change(bits);
      if (side == 0)
        parts.push_back(parameter.name + " = " + std::to_string(bits));
    }
  trial.sizes += ", but " + llvm::join(parts, ", ");
  trial.isImagined = true;
  return trial;
}

} // namespace

std::vector<Trial> variantsOf(const Trial &trial, Both<const Code *> codes,
                              const std::vector<bool> &written) {
  using Kind = symbolic::Buffer::Kind;
  std::vector<Trial> trials;
  for (size_t buffer : testedBuffers(trial, codes))
    if (trial.buffers[buffer].kind == Kind::Unknown) {
      addMisaligned(trials, trial, buffer);
      addWithPointers(trials, trial, buffer, " null", [](uint64_t) { return 0; });
    }
  auto isPassed = [&](size_t buffer) {
    return llvm::any_of(trial.starts[0].arguments,
                        [&](const auto &entry) { return bufferAt(entry.second.bits) == buffer; });
  };
  for (auto [first, a] : llvm::enumerate(trial.buffers))
    for (auto [second, b] : llvm::enumerate(llvm::ArrayRef(trial.buffers).take_front(first)))
      if ((written[first] || written[second]) && isPassed(second) && !a.isRestricted &&
          !b.isRestricted && (a.kind != Kind::Allocation || b.kind != Kind::Allocation))
        addWithPointers(
            trials, trial, first, " equal to " + inQuotes(b.name),
            [second = second](uint64_t address) { return addressOf(second) + offsetAt(address); });
  return trials;
}

std::vector<Trial> misalignmentsOf(const Trial &trial, Both<const Code *> codes) {
  std::vector<Trial> trials;
  for (size_t buffer : testedBuffers(trial, codes))
    if (trial.buffers[buffer].kind != symbolic::Buffer::Kind::Unknown)
      addMisaligned(trials, trial, buffer);
  for (Trial &each : trials)
    each.isImagined = true;
  return trials;
}

std::vector<Trial> reductionsOf(const Trial &trial, Both<const Code *> codes, uint64_t modulus) {
  const std::set<uint64_t> numbers = largeArguments(*codes[0], trial.starts[0]);
  if (numbers.size() < 2 || numbers.size() > 4 ||
      numbers != largeArguments(*codes[1], trial.starts[1]))
    return {};
  auto reduced = [](uint64_t number, uint64_t least) { return least + number % least; };
  std::vector<Trial> trials;
  addTrial(trials,
           withNumbers(
               trial, codes, numbers,
               [&](uint64_t number) { return reduced(number, std::max<uint64_t>(modulus, 64)); }),
           Trial::Kind::Ordinary);
  for (uint64_t kept : numbers)
    addTrial(trials,
             withNumbers(
                 trial, codes, numbers,
                 [&](uint64_t number) { return number == kept ? kept : reduced(number, modulus); }),
             Trial::Kind::Long);
  return trials;
}

} // namespace warplint::equivalence
