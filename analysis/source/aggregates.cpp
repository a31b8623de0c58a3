#include "analysis/source/aggregates.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <map>

using namespace llvm;

namespace warplint::engine {
namespace {

/// The indices that lead from an aggregate to one of its scalars.
using Path = SmallVector<unsigned, 4>;

class Scalars {
public:
  /// Null if the aggregate comes from a call or from memory.
  Value *at(Value *whole, Path path) {
    while (!path.empty()) {
      if (auto *part = dyn_cast<ExtractValueInst>(whole)) {
        path.insert(path.begin(), part->idx_begin(), part->idx_end());
        whole = part->getAggregateOperand();
      } else if (auto *filled = dyn_cast<InsertValueInst>(whole)) {
        ArrayRef<unsigned> place = filled->getIndices();
        bool isInside = ArrayRef(path).take_front(place.size()) == place;
        whole = isInside ? filled->getInsertedValueOperand() : filled->getAggregateOperand();
        if (isInside)
          path.erase(path.begin(), path.begin() + place.size());
      } else if (auto *constant = dyn_cast<Constant>(whole)) {
        whole = constant->getAggregateElement(path.front());
        path.erase(path.begin());
      } else {
        return isa<PHINode, SelectInst>(whole) ? chosenAt(*cast<Instruction>(whole), path)
                                               : nullptr;
      }
    }
    return whole;
  }

private:
  Value *chosenAt(Instruction &choice, const Path &path) {
    if (auto known = chosen.find({&choice, path}); known != chosen.end())
      return known->second;
    Instruction *scalar = choice.clone();
    scalar->mutateType(ExtractValueInst::getIndexedType(choice.getType(), path));
    scalar->insertBefore(choice.getIterator());
    chosen[{&choice, path}] = scalar;
    auto *phi = dyn_cast<PHINode>(scalar);
    for (Use &option : drop_begin(scalar->operands(), phi ? 0 : 1)) {
      Value *part = at(option, path);
      IRBuilder<> builder(phi ? phi->getIncomingBlock(option)->getTerminator() : scalar);
      option.set(part ? part : builder.CreateExtractValue(option, path));
    }
    return scalar;
  }

  std::map<std::pair<Value *, Path>, WeakTrackingVH> chosen;
};

/// An aggregate that nothing reads would still let the pointers in it escape.
void dropUnused(Function &function) {
  auto isAggregate = [](const Value *value) {
    return isa<InsertValueInst, ExtractValueInst, PHINode, SelectInst>(value) &&
           value->getType()->isAggregateType();
  };
  SmallPtrSet<Value *, 16> used;
  SmallVector<Instruction *> all, work;
  for (Instruction &instruction : instructions(function))
    if (isAggregate(&instruction)) {
      all.push_back(&instruction);
      if (!all_of(instruction.users(), isAggregate) && used.insert(&instruction).second)
        work.push_back(&instruction);
    }
  while (!work.empty())
    for (Value *operand : work.pop_back_val()->operands())
      if (isAggregate(operand) && used.insert(operand).second)
        work.push_back(cast<Instruction>(operand));
  erase_if(all, [&](Instruction *aggregate) { return used.contains(aggregate); });
  for (Instruction *aggregate : all)
    aggregate->dropAllReferences();
  for (Instruction *aggregate : all)
    aggregate->eraseFromParent();
}

} // namespace

bool foldAggregates(Function &function) {
  SmallVector<ExtractValueInst *> parts;
  for (Instruction &instruction : instructions(function))
    if (auto *part = dyn_cast<ExtractValueInst>(&instruction))
      if (!part->getType()->isAggregateType())
        parts.push_back(part);
  Scalars scalars;
  bool changed = false;
  for (ExtractValueInst *part : parts) {
    Value *scalar = scalars.at(part->getAggregateOperand(), Path(part->getIndices()));
    if (scalar && scalar != part) {
      part->replaceAllUsesWith(scalar);
      part->eraseFromParent();
      changed = true;
    }
  }
  if (changed)
    dropUnused(function);
  return changed;
}

} // namespace warplint::engine
