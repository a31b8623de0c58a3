#include "analysis/equivalence/code.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/InstrTypes.h>

#include <cmath>

namespace warplint::equivalence {
namespace {

bool isFloatOp(Op op) { return op >= Op::FloatAdd && op <= Op::Opaque; }

bool isOfGrid(const Instruction &special) {
  using Kind = engine::SpecialRegister::Kind;
  return llvm::is_contained({Kind::BlockIndex, Kind::GridDim}, static_cast<Kind>(special.variant));
}

template <class T> bool widen(T &flags, T more) {
  T old = std::exchange(flags, flags | more);
  return old != flags;
}

void markTraced(Code &code) {
  std::vector<uint8_t> traced(code.registers);
  for (const Preset &preset : code.presets)
    traced[preset.target.index] = preset.kind == Preset::Kind::Undefined ||
                                  (preset.kind == Preset::Kind::Parameter &&
                                   code.parameters[preset.index].role.kind != Role::Kind::Pointer &&
                                   code.parameters[preset.index].role.format != Format::Integer);
  for (bool changed = true; std::exchange(changed, false);)
    for (const Instruction &at : code.instructions) {
      bool inherits = (at.op < Op::FloatAdd && at.op != Op::Compare) || at.op == Op::Reduce;
      if (at.result.index != 0 &&
          (isFloatOp(at.op) || readsMemory(at.op) || at.op == Op::Shuffle ||
           (inherits && (traced[at.a.index] | traced[at.b.index] | traced[at.c.index]) != 0)))
        changed |= widen<uint8_t>(traced[at.result.index], 1);
    }
  for (Preset &preset : code.presets)
    preset.target.isTraced = traced[preset.target.index];
  for (Instruction &at : code.instructions)
    for (Register *operand : {&at.result, &at.a, &at.b, &at.c})
      operand->isTraced = traced[operand->index];
}

std::vector<uint64_t> dependencesOf(const Code &code,
                                    const std::vector<std::pair<Register, Register>> &controls) {
  std::vector<uint64_t> of(code.registers);
  for (const Preset &preset : code.presets) {
    if (preset.kind == Preset::Kind::Parameter)
      of[preset.target.index] = depends::parameter(preset.index);
    if (preset.target.isTraced)
      of[preset.target.index] |= depends::data;
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Instruction &at : code.instructions) {
      uint64_t all = of[at.a.index] | of[at.b.index] | of[at.c.index];
      if (readsMemory(at.op))
        all = depends::data;
      else if (at.op == Op::Special)
        all = isOfGrid(at) ? depends::grid : depends::block;
      else if (at.op == Op::ActiveMask)
        all = depends::activeLanes;
      if (at.result.index != 0)
        changed |= widen(of[at.result.index], all);
    }
    for (auto [value, condition] : controls)
      changed |= widen(of[value.index], of[condition.index]);
  }
  return of;
}

void markChoices(Code &code, const std::vector<uint64_t> &of) {
  std::vector<std::optional<uint64_t>> constants(code.registers);
  std::vector<std::optional<int64_t>> compared(code.registers);
  std::vector<uint8_t> wayIfEqual(code.registers);
  constants[0] = 0;
  for (const Preset &preset : code.presets)
    if (preset.kind == Preset::Kind::Constant)
      constants[preset.target.index] = preset.value;
  auto isData = [&](Register value) { return (of[value.index] & depends::data) != 0; };
  for (Instruction &at : code.instructions) {
    bool compares = at.op == Op::Compare || at.op == Op::Extreme;
    if (compares || at.op == Op::Match || at.op == Op::Ballot || at.op == Op::Reduce)
      at.choosesByData = isData(at.a) || isData(at.b);
    else if (at.op == Op::Atomic)
      at.choosesByData = isData(at.a) || at.result.index != 0 ||
                         static_cast<AtomicOp>(at.variant) >= AtomicOp::Max;
    else if (accessesMemory(at.op) || at.op == Op::Select || at.op == Op::Branch)
      at.choosesByData = isData(at.a);
    else if (at.op == Op::Shuffle)
      at.choosesByData = isData(at.c);
    if (at.op == Op::Compare &&
        (at.variant == llvm::CmpInst::ICMP_EQ || at.variant == llvm::CmpInst::ICMP_NE))
      wayIfEqual[at.result.index] = at.variant == llvm::CmpInst::ICMP_EQ ? 1 : 2;
    std::optional<uint64_t> bits =
        constants[at.b.index] ? constants[at.b.index] : constants[at.a.index];
    if (!compares || !bits)
      continue;
    if (at.format == Format::Integer)
      compared[at.result.index] = signedOf(*bits, at.width);
    double number =
        at.format == Format::Integer ? signedOf(*bits, at.width) : toDouble(*bits, at.format);
    if (at.choosesByData && std::isfinite(number))
      code.thresholds.insert(number);
  }
  for (Branch &branch : code.branches) {
    uint32_t condition = code.instructions[branch.at].a.index;
    branch.dependences = of[condition];
    branch.constant = compared[condition];
    branch.wayIfEqual = wayIfEqual[condition];
  }
}

void markSurveyed(Code &code, const std::vector<uint64_t> &of) {
  // The survey runs single threads, and loads nothing.
  std::vector<uint8_t> isHidden(code.registers), isNeeded(code.registers);
  for (bool changed = true; std::exchange(changed, false);)
    for (const Instruction &at : code.instructions)
      if (at.result.index != 0 &&
          ((at.op >= Op::Load && at.op != Op::Special) ||
           (isHidden[at.a.index] | isHidden[at.b.index] | isHidden[at.c.index]) != 0))
        changed |= widen<uint8_t>(isHidden[at.result.index], 1);
  auto isKnown = [&](Register value) {
    return isHidden[value.index] == 0 && (of[value.index] & depends::data) == 0;
  };
  for (Instruction &at : code.instructions) {
    at.decides =
        (llvm::is_contained({Op::Compare, Op::Extreme, Op::Divide, Op::Remainder}, at.op) ||
         (at.op == Op::Convert && at.source == Format::Integer)) &&
        isKnown(at.result) && (of[at.result.index] & depends::grid) != 0;
    bool storesGlobally = at.op == Op::Store && code.sites[at.number].object == 0;
    at.isSurveyed = at.decides || ((at.op == Op::Branch || storesGlobally) && isKnown(at.a));
  }
  for (bool changed = true; std::exchange(changed, false);)
    for (Instruction &at : llvm::reverse(code.instructions)) {
      at.isSurveyed |= at.result.index != 0 && isNeeded[at.result.index] != 0;
      for (Register operand : {at.a, at.op == Op::Store ? at.a : at.b, at.c})
        changed |= widen<uint8_t>(isNeeded[operand.index], at.isSurveyed);
    }
}

/// The host may have rounded an argument.
bool hasRoundedConstants(const Code &code) {
  std::vector<uint64_t> constants(code.registers);
  for (const Preset &preset : code.presets)
    if (preset.kind == Preset::Kind::Constant)
      constants[preset.target.index] = preset.value;
  auto isRounded = [&](Register operand, Format format) {
    return (constants[operand.index] & maskOf(fractionBitsOf(format) / 2)) != 0;
  };
  return llvm::any_of(code.parameters,
                      [](const Parameter &it) { return it.role.kind == Role::Kind::Real; }) ||
         llvm::any_of(code.instructions, [&](const Instruction &at) {
           return isFloatOp(at.op) && at.op != Op::Convert && at.format != Format::Integer &&
                  (isRounded(at.a, at.format) || isRounded(at.b, at.format) ||
                   isRounded(at.c, at.format));
         });
}

/// A sum is -0 only if both terms are, so one that starts at 0 never is.
void markSums(Code &code) {
  std::vector<uint8_t> mayBeMinusZero(code.registers);
  for (const Preset &preset : code.presets)
    mayBeMinusZero[preset.target.index] =
        preset.kind != Preset::Kind::Constant || std::has_single_bit(preset.value);
  for (bool changed = true; std::exchange(changed, false);)
    for (Instruction &at : code.instructions) {
      bool isSum = at.op == Op::FloatAdd && static_cast<RoundingMode>(at.variant) == toNearest &&
                   at.number < 4;
      at.absorbsZero = isSum && mayBeMinusZero[at.a.index] == 0;
      if (at.result.index != 0)
        changed |= widen<uint8_t>(
            mayBeMinusZero[at.result.index],
            at.op == Op::Move ? mayBeMinusZero[at.a.index]
                              : !at.absorbsZero && (!isSum || mayBeMinusZero[at.b.index] != 0));
    }
}

/// Follows the results of float operations to the stores that move them as integers.
void markFormats(Code &code) {
  std::vector<Format> ofRegister(code.registers), ofObject(code.objects.size());
  bool changed = true;
  auto give = [&](Format &target, Format format) {
    if (target == Format::Integer && format != Format::Integer) {
      target = format;
      changed = true;
    }
  };
  while (std::exchange(changed, false))
    for (const Instruction &at : code.instructions) {
      Format &result = ofRegister[at.result.index];
      if (isFloatOp(at.op) && at.format != Format::Integer) {
        give(result, at.format);
        Format own = at.op == Op::FloatFma && at.number != 0 ? Format::Half : at.format;
        code.precision = code.precision == Format::Integer ? own : std::min(code.precision, own);
      } else if (at.op == Op::Store) {
        give(code.sites[at.number].format, ofRegister[at.b.index]);
        give(ofObject[code.sites[at.number].object], ofRegister[at.b.index]);
      } else if (at.op == Op::Load && code.sites[at.number].object != 0) {
        give(result, ofObject[code.sites[at.number].object]);
      } else if (at.op == Op::Atomic) {
        give(code.sites[at.number].format,
             std::max(ofRegister[at.b.index], ofRegister[at.c.index]));
        give(code.precision, at.format);
      } else if (llvm::is_contained({Op::Move, Op::And, Op::Or, Op::ShiftLeft, Op::ShiftRight,
                                     Op::Select, Op::Shuffle},
                                    at.op)) {
        for (Register operand : {at.a, at.b, at.c})
          give(result, ofRegister[operand.index]);
      }
    }
}

} // namespace

bool Code::reads(engine::SpecialRegister::Kind kind, std::optional<unsigned> axis) const {
  return llvm::any_of(instructions, [&](const Instruction &at) {
    return at.op == Op::Special && at.variant == static_cast<uint8_t>(kind) &&
           at.number == axis.value_or(at.number);
  });
}

void analyzeFlow(Code &code, const std::vector<std::pair<Register, Register>> &controls) {
  markTraced(code);
  markFormats(code);
  markSums(code);
  std::vector<uint64_t> dependences = dependencesOf(code, controls);
  markChoices(code, dependences);
  markSurveyed(code, dependences);
  code.hasRoundedConstants = hasRoundedConstants(code);
}

} // namespace warplint::equivalence
