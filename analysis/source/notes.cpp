#include "analysis/source/notes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr std::array markNames{"warplint.fixed",   "warplint.unsure",    "warplint.moved",
                               "warplint.carried", "warplint.forwarded", "warplint.reused",
                               "warplint.rerouted"};

MDNode *markOf(const Instruction &access, Mark mark) {
  return access.getMetadata(markNames[static_cast<size_t>(mark)]);
}

} // namespace

void setMark(Instruction &access, Mark mark, const DILocation *where) {
  access.setMetadata(markNames[static_cast<size_t>(mark)],
                     MDNode::get(access.getContext(), {const_cast<DILocation *>(where)}));
}

bool hasMark(const Instruction &access, Mark mark) { return markOf(access, mark) != nullptr; }

const DILocation *locationIn(const Instruction &access, Mark mark) {
  MDNode *node = markOf(access, mark);
  return node ? cast_or_null<DILocation>(node->getOperand(0)) : nullptr;
}

void markChangedCopies(Function &function, function_ref<void()> change) {
  auto forEachAccess = [&](auto visit) {
    for (Instruction &access : instructions(function))
      if (isa<LoadInst, StoreInst, AtomicRMWInst>(access) &&
          !isa<AllocaInst>(getUnderlyingObject(access.getOperand(isa<StoreInst>(access) ? 1 : 0))))
        visit(access, std::pair<const MDNode *, unsigned>{access.getDebugLoc().getAsMDNode(),
                                                          access.getOpcode()});
  };
  DenseMap<std::pair<const MDNode *, unsigned>, int> lost;
  forEachAccess([&](Instruction &, auto kind) { ++lost[kind]; });
  change();
  forEachAccess([&](Instruction &, auto kind) { --lost[kind]; });
  forEachAccess([&](Instruction &access, auto kind) {
    if (lost[kind] != 0)
      setMark(access, lost[kind] > 0 ? Mark::Reused : Mark::Rerouted);
  });
}

void markFreedLoads(Function &function, function_ref<void()> change) {
  std::vector<std::pair<WeakVH, WeakVH>> guarded;
  ReversePostOrderTraversal<Function *> order(&function);
  DenseMap<const BasicBlock *, Instruction *> guards;
  for (BasicBlock *block : order) {
    BasicBlock *from = block->getSinglePredecessor();
    if (!from)
      continue;
    Instruction *guard = from->getSingleSuccessor() ? guards.lookup(from) : from->getTerminator();
    guards[block] = guard;
    for (Instruction &load : *block)
      if (guard && isa<LoadInst>(load))
        guarded.emplace_back(&load, guard->getOperand(0));
  }
  change();
  // A condition that is gone was found constant. One that is used behind the load no longer guards
  // it.
  for (const auto &[value, condition] : guarded)
    if (auto *load = cast_or_null<LoadInst>(value);
        load && isa_and_nonnull<Instruction>(condition) && isSafeToSpeculativelyExecute(load) &&
        any_of(condition->users(), [&](const User *user) {
          return cast<Instruction>(user)->getParent() == load->getParent() &&
                 load->comesBefore(cast<Instruction>(user));
        }))
      setMark(*load, Mark::Rerouted);
}

Provenance::Provenance(Function &function) : function(function) {
  for (Instruction &access : instructions(function))
    if (Value *pointer = getLoadStorePointerOperand(&access)) {
      records.push_back(
          {&access, access.getParent(), pointer, isa<LoadInst>(access), access.getDebugLoc()});
      access.getAllMetadataOtherThanDebugLoc(records.back().marks);
      erase_if(records.back().marks,
               [](const auto &mark) { return mark.first <= LLVMContext::MD_annotation; });
    }
}

void Provenance::restore(function_ref<void(Instruction &, bool)> moved) {
  DenseMap<const Value *, const Record *> byAccess;
  DenseMap<std::pair<const Value *, unsigned>, const Record *> replaced;
  for (const Record &record : records) {
    if (record.access)
      byAccess[record.access] = &record;
    else
      replaced.try_emplace({record.pointer, record.isLoad}, &record);
  }
  for (Instruction &access : instructions(function)) {
    const Value *pointer = getLoadStorePointerOperand(&access);
    if (!pointer)
      continue;
    const Record *own = byAccess.lookup(&access);
    const Record *record = own ? own : replaced.lookup({pointer, isa<LoadInst>(access)});
    bool hasLine = access.getDebugLoc() && access.getDebugLoc().getLine() != 0;
    if (record && (own || !hasLine)) {
      access.setDebugLoc(record->location);
      for (auto [kind, node] : record->marks)
        access.setMetadata(kind, node);
    } else if (const auto *definition = dyn_cast<Instruction>(pointer); definition && !hasLine) {
      access.setDebugLoc(definition->getDebugLoc());
    }
    if (moved && (!own || own->block != access.getParent()))
      moved(access, !own);
  }
}

} // namespace warplint::engine
