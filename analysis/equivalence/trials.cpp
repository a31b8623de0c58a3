#include "analysis/equivalence/trials.h"

#include "analysis/report/sizes.h"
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

/// The trial with `change` made to each pointer into `buffer`.
Trial withPointers(Trial trial, size_t buffer, const std::string &text,
                   llvm::function_ref<uint64_t(uint64_t)> change) {
  for (Start &start : trial.starts) {
    start.bufferBytes.clear();
    for (auto &[place, scalar] : start.arguments)
      if (bufferAt(scalar.bits) == buffer)
        scalar.bits = change(scalar.bits);
  }
  trial.sizes += ", " + inQuotes(trial.buffers[buffer].name) + text;
  return trial;
}

/// All sizes 1, and then each in turn one more than a multiple of any usual tile. A product of
/// sizes leaves a single element over only then, and that finds a grid or a guard that is off by
/// one.
std::vector<Sizes> leavingOneOver(const Pairing &pairing, const Sizes &small,
                                  llvm::ArrayRef<Sizes> empty, const Sizes &given) {
  Sizes ones = given;
  for (const Size &size : small)
    if (size.value > 1 && llvm::any_of(empty, [&](const Sizes &other) {
          return symbolic::valueIn(other, size.key) == 1;
        }))
      ones.push_back({size.key, 1});
  std::vector<Sizes> all;
  for (size_t large = given.size(); large <= ones.size(); ++large) {
    Sizes fixed = ones;
    if (large < fixed.size())
      fixed[large].value = 1025;
    std::vector<Sizes> family = symbolic::familyOf({&pairing.functions[0], &pairing.functions[1]},
                                                   symbolic::Family::Small, fixed, pairing.usual);
    // No search finds sizes at which the new grid is empty.
    if (family.empty())
      family = symbolic::familyOf({&pairing.functions[0]}, symbolic::Family::Small, fixed,
                                  pairing.usual);
    if (!family.empty())
      all.push_back(family.front());
  }
  return all;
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
        tested.insert(bufferAt(start.arguments.at({parameter.position, parameter.offset}).bits));
  return tested;
}

} // namespace

std::vector<Trial> trialsOf(const Pairing &pairing, Both<const Code *> codes, const Sizes &given) {
  using symbolic::Family;
  auto family = [&](Family which) {
    return symbolic::familyOf({&pairing.functions[0], &pairing.functions[1]}, which, given,
                              pairing.usual);
  };
  std::vector<Sizes> small = family(Family::Small), empty = family(Family::Empty),
                     all = family(Family::Ragged);
  if (!small.empty())
    all.insert(all.begin(), small.front());

  std::vector<Trial> trials;
  for (const Sizes &sizes : all)
    addTrial(trials, trialAt(sizes, pairing, codes), Trial::Kind::Ordinary);
  if (!small.empty())
    for (const Sizes &sizes : leavingOneOver(pairing, small.front(), empty, given))
      addTrial(trials, trialAt(sizes, pairing, codes), Trial::Kind::Variant);
  for (const Sizes &sizes : llvm::concat<Sizes>(empty, small))
    addTrial(trials, trialAt(sizes, pairing, codes), Trial::Kind::Ordinary);
  // No search finds sizes for a new launch that is never valid.
  if (trials.empty())
    for (const Sizes &sizes :
         symbolic::familyOf({&pairing.functions[0]}, Family::Small, given, pairing.usual))
      addTrial(trials, trialAt(sizes, pairing, codes), Trial::Kind::Ordinary);
  if (pairing.madeUpBlock.empty())
    for (const Sizes &sizes : family(Family::Huge))
      addTrial(trials, trialAt(sizes, pairing, codes), Trial::Kind::Huge);
  return trials;
}

std::vector<Trial> trialsAround(int64_t value, const Pairing &pairing, Both<const Code *> codes,
                                const Sizes &given) {
  std::vector<Trial> trials;
  for (const symbolic::Unknown &unknown : pairing.functions[0].unknowns) {
    if (unknown.format.kind == symbolic::Format::Kind::Float ||
        symbolic::valueIn(given, unknown.key, unknown.name))
      continue;
    for (int64_t size : {value, value + 1, value - 1}) {
      Sizes fixed = given;
      symbolic::setSize(fixed, unknown.key, size);
      std::vector<Sizes> family = symbolic::familyOf({&pairing.functions[0], &pairing.functions[1]},
                                                     symbolic::Family::Small, fixed, pairing.usual);
      if (size >= 0 && !family.empty())
        addTrial(trials, trialAt(family.front(), pairing, codes),
                 value > 4096 ? Trial::Kind::Huge : Trial::Kind::Ordinary);
    }
  }
  return trials;
}

std::vector<Trial> variantsOf(const Trial &trial, Both<const Code *> codes,
                              const std::vector<bool> &written) {
  using Kind = symbolic::Buffer::Kind;
  std::vector<Trial> trials;
  auto add = [&](size_t buffer, const std::string &text,
                 llvm::function_ref<uint64_t(uint64_t)> change) {
    if (Trial variant = withPointers(trial, buffer, text, change);
        variant.starts[0].arguments != trial.starts[0].arguments)
      addTrial(trials, std::move(variant), Trial::Kind::Variant);
  };
  for (size_t buffer : testedBuffers(trial, codes)) {
    if (buffer >= trial.buffers.size() || trial.buffers[buffer].kind != Kind::Unknown)
      continue;
    for (unsigned bytes : {1, 2, 4, 8})
      add(buffer, " " + counted(bytes, "byte") + " past an aligned address",
          [&](uint64_t address) { return address + bytes; });
    add(buffer, " null", [](uint64_t) { return 0; });
  }
  auto isPassed = [&](size_t buffer) {
    return llvm::any_of(trial.starts[0].arguments,
                        [&](const auto &entry) { return bufferAt(entry.second.bits) == buffer; });
  };
  for (auto [first, a] : llvm::enumerate(trial.buffers))
    for (auto [second, b] : llvm::enumerate(llvm::ArrayRef(trial.buffers).take_front(first)))
      if ((written[first] || written[second]) && isPassed(second) && !a.isRestricted &&
          !b.isRestricted && (a.kind != Kind::Allocation || b.kind != Kind::Allocation))
        add(first, " equal to " + inQuotes(b.name),
            [second = second](uint64_t address) { return addressOf(second) + offsetAt(address); });
  return trials;
}

} // namespace warplint::equivalence
