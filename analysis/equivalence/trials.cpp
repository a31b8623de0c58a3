#include "analysis/equivalence/trials.h"

#include "support/wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace warplint::equivalence {
namespace {

using symbolic::LaunchFunction, symbolic::LaunchValues, symbolic::Term;

/// A float that the host does not know stands for any number.
uint64_t dataKeyOf(const LaunchFunction &function, const Parameter &parameter, uint32_t position) {
  auto field = llvm::find_if(function.fields, [&](const symbolic::Field &each) {
    return each.parameter == parameter.position && parameter.offset - each.offset < each.bytes;
  });
  if (field == function.fields.end())
    return mix(position, parameter.offset) | 1;
  const Term *term = &function.terms[field->term];
  while (term->kind == Term::Kind::Operation && term->opcode == symbolic::Opcode::Convert)
    term = &function.terms[term->operands[0]];
  if (term->kind != Term::Kind::Unknown ||
      function.unknowns[term->value].format.kind != symbolic::Format::Kind::Float)
    return 0;
  const symbolic::Unknown &unknown = function.unknowns[term->value];
  return llvm::xxh3_64bits(unknown.name.empty() ? unknown.key : unknown.name) | 1;
}

uint64_t bitsOf(const Launch &launch, const Parameter &parameter) {
  uint64_t bits = 0;
  if (parameter.position < launch.arguments.size())
    for (const ArgumentField &field : launch.arguments[parameter.position])
      for (unsigned byte = 0; byte < field.bytes && field.kind == ArgumentField::Kind::Bits; ++byte)
        if (uint32_t at = field.offset + byte - parameter.offset; at < parameter.role.bytes)
          bits |= (field.value >> 8 * byte & 255) << 8 * at;
  return bits;
}

/// For each buffer of the new launch, its index in the trial. It is that of the old launch which is
/// passed in its place, unless the two launches name it alike.
std::vector<size_t> pairBuffers(const Pairing &pairing, const Both<LaunchValues> &values) {
  const auto &[before, after] = pairing.functions;
  constexpr size_t none = SIZE_MAX;
  std::vector<size_t> indices(after.buffers.size(), none);
  for (auto [index, buffer] : llvm::enumerate(before.buffers))
    for (auto [other, paired] : llvm::zip(after.buffers, indices))
      if (pairing.sharesNames && !buffer.key.empty() && other.key == buffer.key && paired == none &&
          !llvm::is_contained(indices, index))
        paired = index;
  for (const symbolic::Pointer &pointer : values[1].pointers)
    for (const symbolic::Pointer &old : values[0].pointers)
      if (indices[pointer.buffer] == none && pointer.parameter < pairing.positions.size() &&
          pairing.positions[pointer.parameter] == old.parameter && pointer.offset == old.offset)
        indices[pointer.buffer] = old.buffer;
  for (auto [index, paired] : llvm::enumerate(indices))
    if (paired == none)
      paired = before.buffers.size() + index;
  return indices;
}

std::string textOf(const Pairing &pairing, const Sizes &sizes, const Start &start) {
  std::vector<std::string> parts;
  for (const LaunchFunction &function : pairing.functions)
    for (const symbolic::Unknown &unknown : function.unknowns) {
      std::optional<int64_t> value = symbolic::valueIn(sizes, unknown.key, unknown.name);
      if (!value || unknown.name.empty() || unknown.format.kind == symbolic::Format::Kind::Float)
        continue;
      if (std::string part = unknown.name + " = " + std::to_string(*value);
          !llvm::is_contained(parts, part))
        parts.push_back(part);
    }
  if (parts.empty() || !pairing.madeUpBlock.empty())
    parts.push_back(shapeText(start.grid) +
                    (volumeOf(start.grid) == 1 ? " block of " : " blocks of ") +
                    shapeText(start.block) + " threads");
  return llvm::join(parts, ", ");
}

} // namespace

std::optional<Trial> trialAt(const Sizes &sizes, const Pairing &pairing, Both<const Code *> codes) {
  Both<LaunchValues> values;
  for (unsigned side : {0, 1}) {
    std::optional<LaunchValues> known = symbolic::evaluate(pairing.functions[side], sizes);
    if (!known || llvm::is_contained(known->launch.grid, std::nullopt) ||
        llvm::is_contained(known->launch.block, std::nullopt))
      return std::nullopt;
    values[side] = std::move(*known);
  }
  Trial trial;
  for (const LaunchFunction &function : pairing.functions)
    for (const symbolic::Buffer &buffer : function.buffers)
      trial.buffers.push_back({buffer.name, buffer.kind});
  std::vector<size_t> paired = pairBuffers(pairing, values);
  for (unsigned side : {1, 0}) {
    Start &start = trial.starts[side];
    const LaunchValues &own = values[side];
    auto indexOf = [&](size_t buffer) { return side == 0 ? buffer : paired[buffer]; };
    for (unsigned axis = 0; axis < 3; ++axis) {
      start.grid[axis] = *own.launch.grid[axis];
      start.block[axis] = *own.launch.block[axis];
    }
    start.sharedBytes = own.sharedBytes;
    for (auto [buffer, bytes] : llvm::enumerate(own.bufferBytes))
      if (bytes)
        start.bufferBytes[indexOf(buffer)] = *bytes;
    for (const Parameter &parameter : llvm::reverse(codes[side]->parameters)) {
      Start::Scalar &scalar = start.arguments[{parameter.position, parameter.offset}];
      scalar.bits = bitsOf(own.launch, parameter);
      if (parameter.role.kind == Role::Kind::Real)
        scalar.dataKey =
            dataKeyOf(pairing.functions[side], parameter,
                      side == 0 ? parameter.position : pairing.positions[parameter.position]);
      for (const symbolic::Pointer &pointer : own.pointers) {
        if (pointer.parameter != parameter.position || parameter.offset - pointer.offset >= 8)
          continue;
        scalar.bits = (addressOf(indexOf(pointer.buffer)) + pointer.bytesIn.value_or(0)) >>
                      8 * (parameter.offset - pointer.offset);
        Trial::Buffer &buffer = trial.buffers[indexOf(pointer.buffer)];
        if (buffer.name.empty() || !llvm::StringRef(parameter.name).contains('+'))
          buffer.name = parameter.name;
        buffer.isRestricted = side == 0 && parameter.isRestricted;
      }
    }
  }
  trial.sizes = textOf(pairing, sizes, trial.starts[0]);
  return trial;
}

void addTrial(std::vector<Trial> &trials, std::optional<Trial> trial, Trial::Kind kind) {
  if (!trial ||
      llvm::any_of(trials, [&](const Trial &other) { return other.starts == trial->starts; }))
    return;
  trial->kind = kind;
  trials.push_back(std::move(*trial));
}

} // namespace warplint::equivalence
