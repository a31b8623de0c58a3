#include "analysis/machine/frame.h"

#include <llvm/ADT/StringMap.h>

using namespace llvm;

namespace warplint::machine {
namespace {

/// Each costs a phi in every loop.
constexpr size_t mostSlots = 1024;

/// The offset from the stack pointer of a local access of whole words, if it is fixed.
std::optional<int64_t> fixedOffset(const Instruction &access) {
  for (const Operand &operand : access.operands)
    if (operand.kind == Operand::Kind::Address && operand.variable == variables::stackPointer &&
        operand.uniform == variables::zero && accessBytes(access) >= 4)
      return operand.value;
  return std::nullopt;
}

} // namespace

unsigned accessBytes(const Instruction &instruction) {
  static const StringMap<unsigned> widths{
      {"U8", 1},     {"S8", 1},   {"U16", 2},    {"S16", 2},    {"F16", 2},     {"BF16", 2},
      {"64", 8},     {"U64", 8},  {"S64", 8},    {"F64", 8},    {"F32x2", 8},   {"F16x4", 8},
      {"BF16x4", 8}, {"128", 16}, {"F32x4", 16}, {"F16x8", 16}, {"BF16x8", 16}, {"256", 32}};
  for (StringRef modifier : instruction.modifiers)
    if (unsigned bytes = widths.lookup(modifier))
      return bytes;
  return 4;
}

Frame::Frame(const Graph &graph, const Generation &generation) {
  for (const Node &node : graph.nodes)
    for (const Instruction &instruction : node.code) {
      for (const Operand &operand : instruction.operands) {
        bool isDrivers = operand.kind == Operand::Kind::Constant && operand.bank == 0;
        hasLocalWindow |= operand.text == "SR_LWINHI" ||
                          (isDrivers && operand.value / 8 == generation.localWindow / 8);
        hasSharedWindow |= operand.text == "SR_SWINHI" ||
                           (isDrivers && operand.value / 8 * 8 == generation.sharedWindow);
      }
      // `mapa` replaces the top byte of a shared address by a rank.
      mapsRanks |= instruction.name.ends_with("PRMT") && instruction.operands.size() == 4 &&
                   instruction.operands[2].value == 0x654;
      if (instruction.name != "STL")
        continue;
      std::optional<int64_t> offset = fixedOffset(instruction);
      // A callee's offsets may count from another stack pointer or from the same one.
      isAliased |= !offset || node.caller;
      for (unsigned at = 0; offset && at < accessBytes(instruction) && slots.size() < mostSlots;
           at += 4)
        slots.try_emplace({instruction.function, *offset + at},
                          variables::firstSlot + slots.size());
    }
  isAliased |= hasLocalWindow;
}

std::optional<Variable> Frame::slotOf(const Node &node, const Instruction &access,
                                      unsigned word) const {
  std::optional<int64_t> offset = fixedOffset(access);
  if (!offset || (isAliased && !node.routine->spills.contains(access.offset)))
    return std::nullopt;
  auto found = slots.find({access.function, *offset + 4 * word});
  return found == slots.end() ? std::nullopt : std::optional(found->second);
}

bool Frame::hasWindow(Space space) const {
  return space == Space::Local ? hasLocalWindow : space != Space::Shared || hasSharedWindow;
}

} // namespace warplint::machine
