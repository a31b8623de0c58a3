#include "analysis/equivalence/completion.h"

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

TermId unknown(LaunchFunction &function, symbolic::Unknown value) {
  function.unknowns.push_back(std::move(value));
  return add(function, {.kind = Term::Kind::Unknown, .value = function.unknowns.size() - 1});
}

TermId larger(LaunchFunction &function, TermId a, TermId b) {
  return add(function, {.kind = Term::Kind::Choice,
                        .operands = {operation(function, Opcode::Less, a, b), b, a}});
}

/// A field of `function` that has some of the bytes of `place`; or null.
const symbolic::Field *fieldWithin(const LaunchFunction &function, const symbolic::Field &place) {
  auto found = llvm::find_if(function.fields, [&](const symbolic::Field &field) {
    return field.parameter == place.parameter && field.offset < place.offset + place.bytes &&
           place.offset < field.offset + field.bytes;
  });
  return found == function.fields.end() ? nullptr : &*found;
}

/// Gives sizes and strides to the views that lack them. With arbitrary strides their elements would
/// overlap, and the threads would race. So each axis has room for the largest size, and the
/// elements lie either side by side or with gaps.
void layOutViews(LaunchFunction &function, const engine::Hints &hints,
                 llvm::ArrayRef<uint32_t> positions) {
  using symbolic::Format;
  std::vector<TermId> sizes;
  std::vector<std::pair<symbolic::Field, unsigned>> strides;
  for (const auto &[place, hint] : hints) {
    if (hint.bytes == 0)
      continue;
    symbolic::Field own{static_cast<uint32_t>(place.first), static_cast<uint32_t>(place.second),
                        hint.bytes};
    const symbolic::Field *known = fieldWithin(function, own);
    if (!known && hint.innerAxes) {
      strides.emplace_back(own, *hint.innerAxes);
    } else if (!known) {
      std::string key =
          keyOf(positions.empty() ? own.parameter : positions[own.parameter], own.offset);
      sizes.push_back(own.term = unknown(function, {hint.name, key, {Format::Kind::Signed, 32}}));
      function.fields.push_back(own);
    } else if (!hint.innerAxes && known->bytes == own.bytes) {
      sizes.push_back(known->term);
    }
  }
  if (strides.empty())
    return;
  TermId gap = unknown(function, {"gaps", "(gaps)", {Format::Kind::Unsigned, 1}});
  TermId room = constant(function, 1);
  for (TermId size : sizes)
    room = larger(function, room, size);
  room = operation(function, Opcode::Add, room, gap);
  for (auto [field, innerAxes] : strides) {
    field.term = operation(function, Opcode::Add, constant(function, 1), gap);
    for (unsigned axis = 0; axis < innerAxes; ++axis)
      field.term = operation(function, Opcode::Multiply, field.term, room);
    function.fields.push_back(field);
    TermId span = operation(function, Opcode::Multiply, field.term, room);
    function.conditions.push_back(
        {operation(function, Opcode::Less, span, constant(function, INT32_MAX))});
  }
}

bool reads(Both<const Code *> codes, Special kind, unsigned axis) {
  return codes[0]->reads(kind, axis) || codes[1]->reads(kind, axis);
}

} // namespace

std::string keyOf(uint32_t position, uint32_t offset) {
  return "argument " + std::to_string(position) + "+" + std::to_string(offset);
}

void complete(LaunchFunction &function, const Code &code, const engine::Hints &hints,
              llvm::ArrayRef<uint32_t> positions) {
  layOutViews(function, hints, positions);
  for (const Parameter &parameter : code.parameters) {
    if (parameter.role.kind == Role::Kind::Real ||
        fieldWithin(function, {parameter.position, parameter.offset, parameter.role.bytes}))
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
      term = unknown(
          function,
          {parameter.name,
           key,
           {bits == 1 ? symbolic::Format::Kind::Unsigned : symbolic::Format::Kind::Signed, bits}});
    }
    function.fields.push_back({parameter.position, parameter.offset, parameter.role.bytes, term});
  }
  llvm::sort(function.fields, [](const auto &a, const auto &b) {
    return std::tie(a.parameter, a.offset) < std::tie(b.parameter, b.offset);
  });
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

LaunchFunction functionOf(const Launch &launch, Dim block, Both<const Code *> codes,
                          const Code &code, const engine::Hints &hints) {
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
  complete(function, code, hints, {});
  TermId largest = constant(function, 0);
  bool hasSize = false;
  for (const symbolic::Field &field : function.fields)
    if (field.bytes >= 4 && function.terms[field.term].kind == Term::Kind::Unknown) {
      largest = larger(function, largest, field.term);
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

} // namespace warplint::equivalence
