#include "analysis/source/dead_arrays.h"

#include "analysis/kernel/objects.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// An array that is only loaded from and stored to.
struct Array {
  bool isShared = false;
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
    if ((isa<AllocaInst>(object) || (variable && seesAll && !variable->isDeclaration())) &&
        collectAccesses(*object, kernel, array))
      arrays.push_back(std::move(array));
  }
  return arrays;
}

/// The stores that no load can follow. In shared memory, another thread's load may come at any
/// time.
std::vector<Instruction *> unreadStores(const Array &array) {
  if (array.isShared)
    return array.loads.empty() ? array.stores : std::vector<Instruction *>();
  SmallSetVector<BasicBlock *, 16> beforeLoad;
  DenseMap<BasicBlock *, Instruction *> lastLoads;
  for (Instruction *load : array.loads) {
    Instruction *&last = lastLoads[load->getParent()];
    if (!last || last->comesBefore(load))
      last = load;
    beforeLoad.insert_range(predecessors(load->getParent()));
  }
  for (size_t done = 0; done < beforeLoad.size();)
    beforeLoad.insert_range(predecessors(beforeLoad[done++]));
  std::vector<Instruction *> unread;
  for (Instruction *store : array.stores)
    if (Instruction *last = lastLoads.lookup(store->getParent());
        !beforeLoad.contains(store->getParent()) && (!last || last->comesBefore(store)))
      unread.push_back(store);
  return unread;
}

} // namespace

bool dropUnreadStores(Function &kernel) {
  bool changed = false;
  for (const Array &array : arraysOf(kernel))
    for (Instruction *store : unreadStores(array)) {
      store->eraseFromParent();
      changed = true;
    }
  return changed;
}

} // namespace warplint::engine
