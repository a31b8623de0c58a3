#include "analysis/source/tensor_copies.h"

#include "analysis/kernel/addresses.h"
#include "analysis/kernel/objects.h"
#include "analysis/kernel/polynomial.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// 0 unless the tile lies in an array of declared size.
uint64_t arrayBytes(const TensorCopy &copy) {
  const auto *array =
      copy.tile ? dyn_cast_or_null<GlobalVariable>(pointeeOf(copy.tile).object) : nullptr;
  return array && !array->isDeclaration()
             ? array->getDataLayout().getTypeAllocSize(array->getValueType()).getFixedValue()
             : 0;
}

class Sizer {
public:
  Sizer(ArrayRef<TensorCopy> copies, ArrayRef<ExpectedBytes> expected)
      : copies(copies), polynomials(copies[0].at->getDataLayout(), /*respectWrapping=*/false) {
    DenseMap<const Instruction *, int64_t> positions;
    for (const auto &[position, instruction] : enumerate(instructions(copies[0].at->getFunction())))
      positions[&instruction] = position;
    for (const TensorCopy &copy : copies) {
      auto distance = [&](const ExpectedBytes *it) {
        return std::abs(positions[it->at] - positions[copy.at]);
      };
      const ExpectedBytes *&nearest = announced[&copy];
      for (const ExpectedBytes &each : expected)
        if (areEqual(each.barrier, copy.barrier) &&
            (!nearest || distance(&each) < distance(nearest)))
          nearest = &each;
    }
  }

  /// Copies that signal one barrier share its bytes: as their arrays do, or else equally.
  uint64_t bytesOf(const TensorCopy &copy) {
    const ExpectedBytes *total = announced[&copy];
    if (!total)
      return isOnlyTile(copy) ? arrayBytes(copy) : 0;
    uint64_t sharers = 0, arrays = 0;
    bool areDeclared = true;
    for (const TensorCopy &other : copies)
      if (announced[&other] == total) {
        ++sharers;
        arrays += arrayBytes(other);
        areDeclared &= arrayBytes(other) != 0;
      }
    return areDeclared ? total->bytes * arrayBytes(copy) / arrays : total->bytes / sharers;
  }

private:
  bool areEqual(const Value *a, const Value *b) {
    if (!a || !b)
      return false;
    Polynomial difference = polynomials.of(a);
    difference.add(polynomials.of(b), -1);
    return difference.terms.empty() && difference.constant == 0;
  }

  /// Whether all copies that use its array use the array's start.
  bool isOnlyTile(const TensorCopy &copy) {
    const Value *array = copy.tile ? pointeeOf(copy.tile).object : nullptr;
    return array && all_of(copies, [&](const TensorCopy &other) {
             return !other.tile || pointeeOf(other.tile).object != array ||
                    areEqual(other.tile, array);
           });
  }

  ArrayRef<TensorCopy> copies;
  Polynomials polynomials;
  std::map<const TensorCopy *, const ExpectedBytes *> announced;
};

} // namespace

void sizeTensorCopies(ArrayRef<TensorCopy> copies, ArrayRef<ExpectedBytes> expected,
                      std::vector<IrSite> &sites) {
  if (copies.empty())
    return;
  Sizer sizer(copies, expected);
  Type *wide = Type::getInt64Ty(copies[0].at->getContext());
  // Both are in the order of the IR.
  const TensorCopy *copy = copies.begin();
  for (IrSite &site : sites) {
    if (site.unmodelled.why != Why::TensorMap)
      continue;
    if (uint64_t bytes = sizer.bytesOf(*copy++); bytes != 0 && site.predicate) {
      // The rows of a box are taken to fill their sectors.
      site.address = ConstantInt::get(wide, addresses::ofObject(Space::Global, 0));
      site.length = ConstantInt::get(wide, bytes);
      site.unmodelled = {};
    }
  }
}

} // namespace warplint::engine
