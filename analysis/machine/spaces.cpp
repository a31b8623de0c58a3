#include "analysis/machine/spaces.h"

#include "analysis/kernel/addresses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warplint::machine {
namespace {

bool isLargeConstant(const Value *value) {
  const auto *number = dyn_cast<ConstantInt>(value);
  return number && number->getValue().getSignificantBits() > engine::addresses::globalShift;
}

} // namespace

Spaces::Spaces(Function &function) {
  std::vector<const Value *> work;
  auto add = [&](const Value *value) {
    if (!isa<CallInst, ICmpInst>(value) && large.insert(value).second)
      work.push_back(value);
  };
  for (const llvm::Instruction &instruction : instructions(function))
    if (any_of(instruction.operands(), isLargeConstant))
      add(&instruction);
  while (!work.empty()) {
    const Value *value = work.back();
    work.pop_back();
    for_each(value->users(), add);
  }
}

bool Spaces::isOffset(const Value *value) const {
  return !isLargeConstant(value) && !large.contains(value);
}

std::optional<Space> Spaces::of(const Value *address) const {
  if (isOffset(address))
    return std::nullopt;
  std::optional<uint64_t> tag;
  SmallSetVector<const Value *, 8> starts;
  starts.insert(address);
  for (size_t done = 0; done < starts.size(); ++done) {
    const Value *start = starts[done];
    const auto *sum = dyn_cast<BinaryOperator>(start);
    if (const auto *window = dyn_cast<ConstantInt>(start)) {
      uint64_t own = engine::addresses::tagOf(window->getZExtValue());
      if (std::exchange(tag, own).value_or(own) != own)
        return std::nullopt;
    } else if (const auto *phi = dyn_cast<PHINode>(start)) {
      starts.insert_range(phi->incoming_values());
    } else if (const auto *choice = dyn_cast<SelectInst>(start)) {
      starts.insert(choice->getTrueValue());
      starts.insert(choice->getFalseValue());
    } else if (sum && isa<AddOperator, SubOperator>(sum) && isOffset(sum->getOperand(1))) {
      starts.insert(sum->getOperand(0));
    } else if (sum && isa<AddOperator>(sum) && isOffset(sum->getOperand(0))) {
      starts.insert(sum->getOperand(1));
    } else if (!isa<UndefValue>(start)) {
      return std::nullopt;
    }
  }
  for (Space space : {Space::Shared, Space::Local})
    if (tag == static_cast<uint64_t>(space))
      return space;
  return std::nullopt;
}

bool resolveSpaces(Builder &builder) {
  std::optional<Spaces> spaces;
  for (llvm::Instruction &instruction : instructions(builder.function)) {
    if (engine::primitiveOf(&instruction) != engine::Primitive::IsInSpace)
      continue;
    if (!spaces)
      spaces.emplace(builder.function);
    if (std::optional<Space> space = spaces->of(instruction.getOperand(1)))
      instruction.replaceAllUsesWith(builder.getInt1(
          cast<ConstantInt>(instruction.getOperand(0))->equalsInt(static_cast<uint64_t>(*space))));
  }
  return spaces.has_value();
}

} // namespace warplint::machine
