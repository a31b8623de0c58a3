#include "analysis/report/launch_function.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::symbolic {
namespace {

using Bits = std::optional<uint64_t>;

/// Buffers are 2^40 bytes apart.
constexpr unsigned bufferBits = 40;

uint64_t startOf(uint64_t buffer) { return (buffer + 1) << bufferBits; }

int64_t misalignmentOf(const Buffer &buffer, const Sizes &sizes) {
  return buffer.kind == Buffer::Kind::Unknown ? valueIn(sizes, buffer.key).value_or(0) : 0;
}

Bits evaluateOperation(const Term &term, const std::vector<Bits> &values) {
  Bits left = values[term.operands[0]];
  Bits right = term.operands[1] == noTerm ? 0 : values[term.operands[1]];
  if (!left || !right)
    return std::nullopt;
  return term.opcode == Opcode::Convert ? convertBits(*left, term.format, term.target)
                                        : compute(term.opcode, term.format, *left, *right);
}

/// The pointer term that `id` comes from by choices, sums and masks; null if there is none.
const Term *baseOf(const LaunchFunction &function, TermId id, const std::vector<Bits> &values) {
  for (;;) {
    const Term &term = function.terms[id];
    if (term.kind == Term::Kind::Choice && values[term.operands[0]])
      id = term.operands[*values[term.operands[0]] != 0 ? 1 : 2];
    else if (term.kind == Term::Kind::Operation && term.format.bits == 64 &&
             llvm::is_contained({Opcode::Add, Opcode::Subtract, Opcode::And}, term.opcode))
      id = term.operands[0];
    else
      return term.kind == Term::Kind::Pointer ? &term : nullptr;
  }
}

} // namespace

std::optional<int64_t> valueIn(const Sizes &sizes, llvm::StringRef key, llvm::StringRef name) {
  for (llvm::StringRef wanted : {key, name})
    for (const Size &size : sizes)
      if (!wanted.empty() && size.key == wanted)
        return size.value;
  return std::nullopt;
}

void setSize(Sizes &sizes, llvm::StringRef key, int64_t value) {
  auto found = llvm::find_if(sizes, [&](const Size &size) { return size.key == key; });
  if (found == sizes.end())
    sizes.push_back({key.str(), value});
  else
    found->value = value;
}

std::vector<Bits> evaluateTerms(const LaunchFunction &function,
                                const std::vector<std::optional<int64_t>> &unknowns,
                                const Sizes &sizes, Addresses addresses) {
  std::vector<Bits> values;
  values.reserve(function.terms.size());
  for (const Term &term : function.terms) {
    Bits value;
    auto [first, second, third] = term.operands;
    switch (term.kind) {
    case Term::Kind::Constant:
      value = term.value;
      break;
    case Term::Kind::Unknown:
      if (std::optional<int64_t> number = unknowns[term.value])
        value = convertBits(*number, {Format::Kind::Signed}, function.unknowns[term.value].format);
      break;
    case Term::Kind::Pointer:
      if (values[first] && addresses == Addresses::Assumed)
        value = startOf(term.value) + misalignmentOf(function.buffers[term.value], sizes) +
                *values[first];
      break;
    case Term::Kind::Operation:
      value = evaluateOperation(term, values);
      break;
    case Term::Kind::Choice:
      if (values[first])
        value = values[*values[first] != 0 ? second : third];
      break;
    }
    values.push_back(value);
  }
  return values;
}

std::optional<LaunchValues> evaluate(const LaunchFunction &function, const Sizes &sizes,
                                     Addresses addresses) {
  std::vector<std::optional<int64_t>> numbers;
  numbers.reserve(function.unknowns.size());
  for (const Unknown &unknown : function.unknowns)
    numbers.push_back(valueIn(sizes, unknown.key, unknown.name));
  std::vector<Bits> values = evaluateTerms(function, numbers, sizes, addresses);
  for (auto [term, holds] : function.conditions)
    if (values[term] && (*values[term] != 0) != holds)
      return std::nullopt;

  LaunchValues result{.launch = {.origin = LaunchOrigin::HostCode}};
  for (unsigned axis = 0; axis < 3; ++axis) {
    result.launch.grid[axis] = values[function.grid[axis]];
    result.launch.block[axis] = values[function.block[axis]];
  }
  if (function.sharedBytes != noTerm)
    result.sharedBytes = values[function.sharedBytes];
  for (const Buffer &buffer : function.buffers)
    result.bufferBytes.push_back(buffer.bytes == noTerm ? std::nullopt : values[buffer.bytes]);
  std::vector<Argument> &arguments = result.launch.arguments;
  for (auto [parameter, offset, bytes, id] : function.fields) {
    arguments.resize(std::max<size_t>(arguments.size(), parameter + 1));
    const Term *base = baseOf(function, id, values);
    if (!base) {
      if (values[id])
        arguments[parameter].push_back({offset, bytes, ArgumentField::Kind::Bits, *values[id]});
      continue;
    }
    const Buffer &buffer = function.buffers[base->value];
    Bits bytesIn = base == &function.terms[id] ? values[base->operands[0]] : std::nullopt;
    if (values[id])
      bytesIn = *values[id] - startOf(base->value) - misalignmentOf(buffer, sizes);
    result.pointers.push_back({parameter, offset, static_cast<uint32_t>(base->value), bytesIn});
    if (bytesIn && buffer.kind != Buffer::Kind::Unknown)
      arguments[parameter].push_back({offset, bytes, ArgumentField::Kind::Allocation, *bytesIn});
  }
  return result;
}

std::vector<bool> unknownsOf(const LaunchFunction &function, const std::vector<TermId> &roots) {
  std::vector<bool> reached(function.terms.size()), found(function.unknowns.size());
  for (TermId root : roots)
    if (root != noTerm)
      reached[root] = true;
  for (size_t id = function.terms.size(); id-- > 0;) {
    const Term &term = function.terms[id];
    if (!reached[id])
      continue;
    if (term.kind == Term::Kind::Unknown)
      found[term.value] = true;
    for (TermId operand : term.operands)
      if (operand != noTerm)
        reached[operand] = true;
  }
  return found;
}

} // namespace warplint::symbolic
