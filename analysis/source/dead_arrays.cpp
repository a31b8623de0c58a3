#include "analysis/source/dead_arrays.h"

#include "analysis/source/objects.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// An array that is only loaded from and stored to.
struct Array {
  bool isShared = false;
  /// Of a private array.
  uint64_t bytes = 0;
  std::vector<Instruction *> loads, stores;
};

bool collectAccesses(const Value &pointer, const Function &kernel, Array &array) {
  return all_of(pointer.uses(), [&](const Use &use) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (user && user->getFunction() != &kernel)
      return true;
    if (isa<ConstantExpr, GetElementPtrInst, AddrSpaceCastInst>(use.getUser()))
      return collectAccesses(*use.getUser(), kernel, array);
    if (!user || getLoadStorePointerOperand(user) != &pointer || user->isVolatile())
      return false;
    (isa<LoadInst>(user) ? array.loads : array.stores).push_back(user);
    return true;
  });
}

std::vector<Array> arraysOf(Function &kernel) {
  SmallSetVector<const Value *, 8> objects;
  // A function that is not inlined may use any shared array.
  bool seesAll = kernel.getCallingConv() == CallingConv::PTX_Kernel;
  for (Instruction &instruction : instructions(kernel)) {
    if (auto *call = dyn_cast<CallInst>(&instruction); call && !call->isInlineAsm())
      seesAll &= call->getCalledFunction() && call->getCalledFunction()->isDeclaration();
    if (const Value *pointer = getLoadStorePointerOperand(&instruction))
      if (Pointee pointee = pointeeOf(pointer);
          pointee.space == Space::Shared || pointee.space == Space::Local)
        objects.insert(pointee.object);
  }
  std::vector<Array> arrays;
  for (const Value *object : objects) {
    const auto *variable = dyn_cast<GlobalVariable>(object);
    Array array{.isShared = variable != nullptr};
    if (const auto *slot = dyn_cast<AllocaInst>(object))
      array.bytes = slot->getAllocationSize(kernel.getDataLayout()).value_or(TypeSize::getZero());
    if ((isa<AllocaInst>(object) || (variable && seesAll && !variable->isDeclaration())) &&
        collectAccesses(*object, kernel, array))
      arrays.push_back(std::move(array));
  }
  return arrays;
}

/// Those of `accesses` that none of `others` can follow; or with `firstPass`, that none can come
/// before without going round a loop. In shared memory, another thread's access may come at any
/// time.
std::vector<Instruction *> unpaired(const Array &array, ArrayRef<Instruction *> accesses,
                                    ArrayRef<Instruction *> others,
                                    const DominatorTree *firstPass) {
  bool forward = firstPass == nullptr;
  if (array.isShared)
    return others.empty() ? accesses.vec() : std::vector<Instruction *>();
  SmallSetVector<BasicBlock *, 16> joined;
  DenseMap<BasicBlock *, Instruction *> outermost;
  auto spread = [&](BasicBlock *block) {
    if (forward)
      return joined.insert_range(predecessors(block));
    for (BasicBlock *next : successors(block))
      if (!firstPass->dominates(next, block))
        joined.insert(next);
      else // The way out of a loop may lead through its header.
        joined.insert_range(make_filter_range(
            successors(next), [&](BasicBlock *out) { return !firstPass->dominates(out, block); }));
  };
  for (Instruction *other : others) {
    Instruction *&edge = outermost[other->getParent()];
    if (!edge || edge->comesBefore(other) == forward)
      edge = other;
    spread(other->getParent());
  }
  for (size_t done = 0; done < joined.size();)
    spread(joined[done++]);
  std::vector<Instruction *> alone;
  for (Instruction *access : accesses)
    if (Instruction *edge = outermost.lookup(access->getParent());
        !joined.contains(access->getParent()) && (!edge || access->comesBefore(edge) != forward))
      alone.push_back(access);
  return alone;
}

/// Whether a private array is read though its few stores leave most of it unwritten.
bool isWrittenInPart(const Array &array, const LoopInfo &loops) {
  uint64_t written = 0;
  for (const Instruction *store : array.stores) {
    if (loops.getLoopFor(store->getParent()))
      return false;
    written += store->getDataLayout().getTypeStoreSize(getLoadStoreType(store));
  }
  return !array.loads.empty() && written * 2 < array.bytes;
}

} // namespace

bool dropUnreadStores(Function &kernel) {
  bool changed = false;
  for (const Array &array : arraysOf(kernel))
    for (Instruction *store : unpaired(array, array.stores, array.loads, nullptr)) {
      store->eraseFromParent();
      changed = true;
    }
  return changed;
}

bool readsUnwrittenArray(Function &kernel) {
  std::vector<Array> arrays = arraysOf(kernel);
  if (arrays.empty())
    return false;
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  return any_of(arrays, [&](const Array &array) {
    return !unpaired(array, array.loads, array.stores, &dominators).empty() ||
           isWrittenInPart(array, loops);
  });
}

} // namespace warplint::engine
