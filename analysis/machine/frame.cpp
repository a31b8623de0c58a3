#include "analysis/machine/frame.h"

#include <llvm/ADT/StringSwitch.h>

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
  for (StringRef modifier : instruction.modifiers)
    if (unsigned bytes = StringSwitch<unsigned>(modifier)
                             .Cases({"U8", "S8"}, 1)
                             .Cases({"U16", "S16", "F16", "BF16"}, 2)
                             .Cases({"64", "U64", "S64", "F64", "F32x2", "F16x4", "BF16x4"}, 8)
                             .Cases({"128", "F32x4", "F16x8", "BF16x8"}, 16)
                             .Case("256", 32)
                             .Default(0))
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
      if (instruction.name != "STL")
        continue;
      std::optional<int64_t> offset = fixedOffset(instruction);
      // Another function's frame starts elsewhere, or is the same one.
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
