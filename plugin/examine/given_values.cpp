#include "plugin/examine/given_values.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint {
namespace {

using namespace symbolic;

TermId push(LaunchFunction &function, const Term &term) {
  function.terms.push_back(term);
  return function.terms.size() - 1;
}

/// The value of the first operand at which the operation gives `bits`, if that tells it.
std::optional<uint64_t> operandFor(const LaunchFunction &function, const Term &term,
                                   uint64_t bits) {
  if (term.kind != Term::Kind::Operation || term.format.kind == Format::Kind::Float)
    return std::nullopt;
  if (term.opcode == Opcode::Convert) {
    std::optional<uint64_t> before = convertBits(bits, term.target, term.format);
    return before && convertBits(*before, term.format, term.target) == bits ? before : std::nullopt;
  }
  if (term.operands[1] == noTerm || function.terms[term.operands[1]].kind != Term::Kind::Constant)
    return std::nullopt;
  uint64_t other = function.terms[term.operands[1]].value;
  for (auto [opcode, inverse] : {std::pair{Opcode::Add, Opcode::Subtract},
                                 {Opcode::Subtract, Opcode::Add},
                                 {Opcode::Multiply, Opcode::Divide}})
    if (std::optional<uint64_t> before = compute(inverse, term.format, bits, other);
        term.opcode == opcode && before && compute(opcode, term.format, *before, other) == bits)
      return before;
  return std::nullopt;
}

void fixUnknowns(LaunchFunction &function,
                 llvm::function_ref<std::optional<uint64_t>(const Unknown &)> bitsOf) {
  for (Term &term : function.terms)
    if (term.kind == Term::Kind::Unknown)
      if (std::optional<uint64_t> bits = bitsOf(function.unknowns[term.value]))
        term = {.value = *bits};
}

/// Makes the term a constant, and what it follows from as far as that can be told.
void fix(LaunchFunction &function, TermId id, uint64_t bits) {
  Term term = std::exchange(function.terms[id], {.value = bits});
  if (std::optional<uint64_t> before = operandFor(function, term, bits))
    return fix(function, term.operands[0], *before);
  if (term.kind != Term::Kind::Unknown)
    return;
  // A variable is a new unknown after each call that may have changed it.
  Unknown fixed = function.unknowns[term.value];
  fixUnknowns(function, [&](const Unknown &other) {
    bool isSame = !fixed.name.empty() && other.name == fixed.name && other.format == fixed.format;
    return isSame ? std::optional(bits) : std::nullopt;
  });
}

bool covers(const Argument &argument, uint32_t offset, uint32_t bytes) {
  return llvm::any_of(argument, [&](const ArgumentField &field) {
    return field.kind != ArgumentField::Kind::Identity && field.offset < offset + bytes &&
           offset < field.offset + field.bytes;
  });
}

} // namespace

void giveArgument(LaunchFunction &function, unsigned parameter, const ArgumentField &given) {
  auto overlaps = [&](const Field &field) {
    return field.parameter == parameter && field.offset < given.offset + given.bytes &&
           given.offset < field.offset + field.bytes;
  };
  auto old = llvm::find_if(function.fields, overlaps);
  bool isOld =
      old != function.fields.end() && old->offset == given.offset && old->bytes == given.bytes;
  Term before = isOld ? function.terms[old->term] : Term();
  bool isPointer = before.kind == Term::Kind::Pointer;
  if (given.kind == ArgumentField::Kind::Bits && before.kind != Term::Kind::Constant && !isPointer)
    return fix(function, old->term, given.value);
  TermId term = push(function, {.value = given.value});
  if (given.kind == ArgumentField::Kind::Allocation) {
    if (!isPointer) {
      before.value = function.buffers.size();
      function.buffers.push_back({.key = "(argument " + std::to_string(parameter) + "+" +
                                         std::to_string(given.offset) + ")"});
    }
    if (Buffer &buffer = function.buffers[before.value]; buffer.kind == Buffer::Kind::Unknown)
      buffer.kind = Buffer::Kind::SomeAllocation;
    term = push(
        function,
        {.kind = Term::Kind::Pointer, .value = before.value, .operands = {term, noTerm, noTerm}});
  }
  std::erase_if(function.fields, overlaps);
  function.fields.push_back({parameter, given.offset, given.bytes, term});
  std::ranges::sort(function.fields, {},
                    [](const Field &field) { return std::pair(field.parameter, field.offset); });
}

bool giveUnknown(LaunchFunction &function, llvm::StringRef name, int64_t value) {
  bool isFound = false;
  fixUnknowns(function, [&](const Unknown &unknown) -> std::optional<uint64_t> {
    Format number{Format::Kind::Signed};
    std::optional<uint64_t> bits = convertBits(value, number, unknown.format);
    if (unknown.name != name ||
        convertBits(*bits, unknown.format, number) != static_cast<uint64_t>(value))
      return std::nullopt;
    isFound = true;
    return bits;
  });
  return isFound;
}

void giveExtents(LaunchFunction &function, std::array<TermId, 3> &extents,
                 const std::array<uint32_t, 3> &given) {
  for (auto [extent, value] : llvm::zip(extents, given))
    extent = push(function, {.value = value});
}

bool settle(LaunchFunction &function) {
  // Each unknown has one term.
  std::vector<Unknown> left;
  for (Term &term : function.terms)
    if (term.kind == Term::Kind::Unknown)
      left.push_back(function.unknowns[std::exchange(term.value, left.size())]);
  function.unknowns = std::move(left);
  std::vector<std::optional<uint64_t>> values =
      evaluateTerms(function, std::vector<std::optional<int64_t>>(function.unknowns.size()), {},
                    Addresses::Unknown);
  bool allHold = true;
  std::erase_if(function.conditions, [&](const Condition &condition) {
    std::optional<uint64_t> value = values[condition.term];
    allHold &= !value || (*value != 0) == condition.holds;
    return value.has_value();
  });
  return allHold;
}

void deriveValues(Launch &launch) {
  std::vector<Launch> results;
  for (const auto &function : launch.background.functions)
    if (std::optional<LaunchValues> values = evaluate(*function, {}, Addresses::Unknown))
      results.push_back(std::move(values->launch));
  if (results.empty() || launch.background.omitsFunctions)
    return;
  for (Extents Launch::*extents : {&Launch::grid, &Launch::block})
    for (unsigned axis = 0; axis < 3; ++axis)
      if (std::optional<uint32_t> &own = (launch.*extents)[axis];
          !own && llvm::all_of(results, [&](const Launch &it) {
            return (it.*extents)[axis] == (results[0].*extents)[axis];
          }))
        own = (results[0].*extents)[axis];
  for (unsigned axis = 0; axis < 3; ++axis)
    if (launch.block[axis])
      launch.blockIdentity[axis] = 0;
  launch.arguments.resize(std::max(launch.arguments.size(), results[0].arguments.size()));
  for (size_t parameter = 0; parameter < results[0].arguments.size(); ++parameter)
    for (const ArgumentField &field : results[0].arguments[parameter]) {
      Argument &own = launch.arguments[parameter];
      if (covers(own, field.offset, field.bytes) || !llvm::all_of(results, [&](const Launch &it) {
            return parameter < it.arguments.size() &&
                   llvm::is_contained(it.arguments[parameter], field);
          }))
        continue;
      std::erase_if(own, [&](const ArgumentField &old) { return old.offset == field.offset; });
      own.insert(llvm::upper_bound(own, field), field);
    }
}

} // namespace warplint
