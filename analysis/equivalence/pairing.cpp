// Which launch of the new kernel takes the place of which launch of the old one. Launches that the
// host code does not give, or not whole, are completed here.

#include "analysis/equivalence/trials.h"

#include "support/symbol.h"
#include "support/wording.h"

#include <llvm/IR/Function.h>

namespace warplint::equivalence {
namespace {

using symbolic::LaunchFunction, symbolic::Opcode, symbolic::Term, symbolic::TermId;
using Special = engine::SpecialRegister::Kind;

/// Further integers without a value are small constants.
constexpr size_t mostUnknowns = 16;

TermId add(LaunchFunction &function, Term term) {
  function.terms.push_back(term);
  return function.terms.size() - 1;
}

TermId constant(LaunchFunction &function, uint64_t bits) { return add(function, {.value = bits}); }

TermId operation(LaunchFunction &function, Opcode opcode, TermId left, TermId right) {
  return add(function, {.kind = Term::Kind::Operation,
                        .opcode = opcode,
                        .operands = {left, right, symbolic::noTerm}});
}

TermId pointer(LaunchFunction &function, symbolic::Buffer buffer, uint64_t offset) {
  function.buffers.push_back(std::move(buffer));
  return add(function,
             {.kind = Term::Kind::Pointer,
              .value = function.buffers.size() - 1,
              .operands = {constant(function, offset), symbolic::noTerm, symbolic::noTerm}});
}

std::string keyOf(uint32_t position, uint32_t offset) {
  return "argument " + std::to_string(position) + "+" + std::to_string(offset);
}

/// Gives an unknown to each integer and pointer that has no field. `positions` may be empty.
void complete(LaunchFunction &function, const Code &code, llvm::ArrayRef<uint32_t> positions) {
  for (const Parameter &parameter : code.parameters) {
    auto covers = [&](const symbolic::Field &field) {
      return field.parameter == parameter.position &&
             field.offset < parameter.offset + parameter.role.bytes &&
             parameter.offset < field.offset + field.bytes;
    };
    if (parameter.role.kind == Role::Kind::Real || llvm::any_of(function.fields, covers))
      continue;
    std::string key = keyOf(positions.empty() ? parameter.position : positions[parameter.position],
                            parameter.offset);
    TermId term = 0;
    if (parameter.role.kind == Role::Kind::Pointer) {
      term = pointer(function, {.name = parameter.name, .key = key}, 0);
    } else if (parameter.offset / 4 >= 2 * mostUnknowns) {
      term = constant(function, 1 + parameter.offset / 4 % 7);
    } else {
      auto bits = static_cast<uint8_t>(parameter.role.bytes == 1 ? 1 : 8 * parameter.role.bytes);
      function.unknowns.push_back(
          {parameter.name,
           key,
           {bits == 1 ? symbolic::Format::Kind::Unsigned : symbolic::Format::Kind::Signed, bits}});
      term = add(function, {.kind = Term::Kind::Unknown, .value = function.unknowns.size() - 1});
    }
    function.fields.push_back({parameter.position, parameter.offset, parameter.role.bytes, term});
  }
  llvm::sort(function.fields, [](const auto &a, const auto &b) {
    return std::tie(a.parameter, a.offset) < std::tie(b.parameter, b.offset);
  });
}

bool reads(Both<const Code *> codes, Special kind, unsigned axis) {
  return codes[0]->reads(kind, axis) || codes[1]->reads(kind, axis);
}

std::vector<Dim> plausibleBlocks(Both<const Code *> codes) {
  std::vector<Dim> blocks{{256, 1, 1}, {128, 1, 1}, {32, 1, 1}};
  if (reads(codes, Special::ThreadIndex, 2))
    blocks = {{8, 8, 4}, {4, 4, 4}};
  else if (reads(codes, Special::ThreadIndex, 1))
    blocks = {{16, 16, 1}, {32, 8, 1}, {32, 32, 1}, {8, 8, 1}};
  else if (uint32_t bound = std::max(codes[0]->mostThreads, codes[1]->mostThreads))
    blocks = {{bound, 1, 1}};
  return blocks;
}

/// A launch's own numbers. An unknown grid has a thread for each index below the largest integer.
LaunchFunction functionOf(const Launch &launch, Dim block, Both<const Code *> codes,
                          const Code &code) {
  LaunchFunction function;
  for (auto [position, argument] : llvm::enumerate(launch.arguments))
    for (const ArgumentField &field : argument) {
      auto number = static_cast<uint32_t>(position);
      bool isPointer = llvm::any_of(code.parameters, [&](const Parameter &each) {
        return each.position == number && each.offset == field.offset &&
               each.role.kind == Role::Kind::Pointer;
      });
      symbolic::Buffer buffer{symbolic::Buffer::Kind::SomeAllocation, "",
                              keyOf(number, field.offset)};
      if (field.kind != ArgumentField::Kind::Identity)
        function.fields.push_back(
            {number, field.offset, field.bytes,
             field.kind == ArgumentField::Kind::Allocation ? pointer(function, buffer, field.value)
             : isPointer && field.value != 0 ? pointer(function, buffer, field.value % 256)
                                             : constant(function, field.value)});
    }
  complete(function, code, {});
  TermId largest = constant(function, 0);
  bool hasSize = false;
  for (const symbolic::Field &field : function.fields)
    if (field.bytes >= 4 && function.terms[field.term].kind == Term::Kind::Unknown) {
      largest = add(function, {.kind = Term::Kind::Choice,
                               .operands = {operation(function, Opcode::Less, largest, field.term),
                                            field.term, largest}});
      hasSize = true;
    }
  for (unsigned axis = 0; axis < 3; ++axis) {
    uint32_t extent = launch.block[axis].value_or(block[axis]);
    function.block[axis] = constant(function, extent);
    if (launch.grid[axis] || !reads(codes, Special::BlockIndex, axis))
      function.grid[axis] = constant(function, launch.grid[axis].value_or(1));
    else if (!hasSize || axis == 2)
      function.grid[axis] = constant(function, 2);
    else
      function.grid[axis] =
          operation(function, Opcode::Divide,
                    operation(function, Opcode::Add, largest, constant(function, extent - 1)),
                    function.block[axis]);
  }
  return function;
}

struct Call {
  LaunchFunction function;
  Sizes usual;
  std::string madeUpBlock;
};

std::vector<Call> callsOf(const Launch &launch, Both<const Code *> codes, const Code &code) {
  std::vector<Call> calls;
  calls.reserve(launch.background.functions.size());
  for (const auto &function : launch.background.functions)
    calls.push_back({*function, launch.sizes});
  if (!calls.empty())
    return calls;
  if (launch.block[0] && launch.block[1] && launch.block[2] &&
      launch.origin != LaunchOrigin::Assumption)
    return {{functionOf(launch, {}, codes, code)}};
  for (Dim block : plausibleBlocks(codes))
    calls.push_back({functionOf(launch, block, codes, code), {}, shapeText(block)});
  return calls;
}

std::vector<uint32_t> positionsOf(const llvm::Function &before, const llvm::Function &after) {
  auto isAlike = [](const llvm::Argument &a, const llvm::Argument &b) {
    return a.getType()->getTypeID() == b.getType()->getTypeID();
  };
  auto namesake = [&](const llvm::Argument &argument) {
    return llvm::find_if(before.args(), [&](const llvm::Argument &other) {
      return argument.hasName() && other.getName() == argument.getName();
    });
  };
  bool isByPosition = llvm::equal(before.args(), after.args(), isAlike) &&
                      !llvm::all_of(after.args(), [&](const llvm::Argument &each) {
                        return namesake(each) != before.arg_end();
                      });
  std::vector<uint32_t> positions;
  for (const llvm::Argument &argument : after.args()) {
    const llvm::Argument *other =
        isByPosition ? before.getArg(argument.getArgNo()) : namesake(argument);
    positions.push_back(other != before.arg_end() ? other->getArgNo()
                                                  : before.arg_size() + argument.getArgNo());
  }
  return positions;
}

/// How many of the keys and the constant arguments of one call the other has too.
size_t likeness(const LaunchFunction &a, const LaunchFunction &b) {
  auto features = [](const LaunchFunction &function) {
    std::set<std::string> all;
    for (const symbolic::Unknown &unknown : function.unknowns)
      all.insert(unknown.key);
    for (const symbolic::Field &field : function.fields) {
      const Term &term = function.terms[field.term];
      all.insert(keyOf(field.parameter, field.offset) + "=" +
                 (term.kind == Term::Kind::Pointer    ? function.buffers[term.value].key
                  : term.kind == Term::Kind::Constant ? std::to_string(term.value)
                                                      : ""));
    }
    return all;
  };
  std::set<std::string> others = features(b);
  return llvm::count_if(features(a),
                        [&](const std::string &feature) { return others.contains(feature); });
}

/// In order if they are equally many, and else each with the most similar.
std::set<Both<size_t>> match(const Both<std::vector<Call>> &calls) {
  std::set<Both<size_t>> pairs;
  for (unsigned side : {0, 1})
    for (auto [index, call] : llvm::enumerate(calls[side])) {
      const std::vector<Call> &others = calls[1 - side];
      Both<size_t> pair{index, index};
      auto score = [&, &call = call](const Call &other) {
        return likeness(call.function, other.function);
      };
      if (auto best = std::ranges::max_element(others, {}, score);
          others.size() != calls[side].size() || score(*best) > score(others[index]))
        pair[1 - side] = best - others.begin();
      pairs.insert(pair);
    }
  return pairs;
}

/// The calls of one kernel, with their arguments where the other takes them.
std::vector<Call> handedOver(std::vector<Call> calls, llvm::ArrayRef<uint32_t> positions,
                             bool toNew) {
  for (Call &call : calls)
    for (symbolic::Field &field : call.function.fields)
      field.parameter = toNew ? llvm::find(positions, field.parameter) - positions.begin()
                              : positions[field.parameter];
  return calls;
}

} // namespace

llvm::Expected<std::vector<Pairing>> pairLaunches(Both<const Subject *> subjects,
                                                  Both<const Code *> codes) {
  const llvm::Function &before = *subjects[0]->function, &after = *subjects[1]->function;
  std::vector<uint32_t> positions = positionsOf(before, after);
  Both<std::vector<Call>> calls;
  for (unsigned side : {0, 1})
    for (const Launch &launch : subjects[side]->launches)
      if (launch.origin != LaunchOrigin::Assumption || !launch.background.functions.empty())
        llvm::append_range(calls[side], callsOf(launch, codes, *codes[side]));
  if (calls[0].empty() || calls[1].empty())
    for (const Parameter &parameter : codes[1]->parameters)
      if (calls[1].empty() && positions[parameter.position] >= before.arg_size())
        return llvm::createStringError("no launch tells what the new parameter " +
                                       inQuotes(parameter.name) + " is given");
  if (calls[0].empty())
    calls[0] =
        calls[1].empty() ? callsOf({}, codes, *codes[0]) : handedOver(calls[1], positions, false);
  if (calls[1].empty())
    calls[1] = handedOver(calls[0], positions, true);

  std::vector<Pairing> pairings;
  for (auto [first, second] : match(calls)) {
    const Call &old = calls[0][first];
    Pairing pairing{{old.function, calls[1][second].function},
                    old.usual,
                    positions,
                    templateNameOf(before.getName()) == templateNameOf(after.getName()),
                    old.madeUpBlock};
    complete(pairing.functions[0], *codes[0], {});
    complete(pairing.functions[1], *codes[1], positions);
    if (llvm::none_of(pairings,
                      [&](const Pairing &other) { return other.functions == pairing.functions; }))
      pairings.push_back(std::move(pairing));
  }
  return pairings;
}

} // namespace warplint::equivalence
