#include "analysis/predict/liveness.h"

#include "analysis/source/objects.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace warplint::engine {

namespace {

/// The blocks and edges that lanes took. A branch that was not interpreted may have gone either
/// way.
struct Paths {
  DenseSet<const BasicBlock *> blocks;
  DenseSet<std::pair<const BasicBlock *, const BasicBlock *>> edges;

  Paths(const Code &code, const Run &run) {
    blocks.insert(code.blocks[0].origin);
    for (auto [block, trace] : zip(code.blocks, run.blocks))
      for (auto [way, next] : enumerate(successors(block.origin)))
        if (blocks.contains(block.origin) && (block.edges.size() != 2 || trace.took[way])) {
          blocks.insert(next);
          edges.insert({block.origin, next});
        }
  }
};

/// ptxas drops and moves a load from an on-chip array even if it is volatile.
bool isOnChipLoad(const Site &site) {
  return (site.space == Space::Shared || site.space == Space::Local) && site.op == Op::Load &&
         site.kind == Site::Kind::Plain && !site.written;
}

/// The instructions that have an effect on the paths, or lead to one.
DenseSet<const Value *> findUseful(const CompiledKernel &kernel, const Paths &paths) {
  DenseSet<const Value *> useful;
  std::vector<const Instruction *> work;
  auto use = [&](const Value *value) {
    if (const auto *instruction = dyn_cast<Instruction>(value);
        instruction && useful.insert(value).second)
      work.push_back(instruction);
  };

  // A store to an on-chip array waits for a useful load from it. Arrays that are reached in other
  // ways count as read.
  DenseMap<const Value *, std::vector<const Instruction *>> stores;
  DenseMap<const Instruction *, const Value *> arrays;
  DenseSet<const Value *> read, onChipLoads;
  for (const Site &site : kernel.sites) {
    if (site.space != Space::Shared && site.space != Space::Local)
      continue;
    if (isa<LoadInst, StoreInst>(site.at) && !site.written)
      arrays[site.at] = site.object;
    else
      read.insert(site.object);
    if (isOnChipLoad(site))
      onChipLoads.insert(site.at);
  }
  for (const Instruction &instruction : instructions(*kernel.function)) {
    if (!paths.blocks.contains(instruction.getParent()) || onChipLoads.contains(&instruction))
      continue;
    const Value *array = arrays.lookup(&instruction);
    if (array && isa<StoreInst>(instruction) && !instruction.isVolatile() && !read.contains(array))
      stores[array].push_back(&instruction);
    else if (instruction.mayHaveSideEffects() || instruction.isTerminator())
      use(&instruction);
  }
  while (!work.empty()) {
    const Instruction *instruction = work.back();
    work.pop_back();
    const auto *phi = dyn_cast<PHINode>(instruction);
    for (const Use &operand : instruction->operands())
      if (!phi || paths.edges.contains({phi->getIncomingBlock(operand), phi->getParent()}))
        use(operand);
    if (const auto *load = dyn_cast<LoadInst>(instruction))
      if (const Value *array = pointeeOf(load->getPointerOperand()).object;
          read.insert(array).second)
        for_each(stores.lookup(array), use);
  }

  return useful;
}

/// The values made from loads that every lane which computes them goes on to use.
class SureUses {
public:
  SureUses(const CompiledKernel &kernel, const Code &code, const Paths &paths) : paths(paths) {
    for (const Site &site : kernel.sites)
      if (site.op == Op::Load)
        loads.insert(site.at);
    DenseSet<const Value *> loaded(loads.begin(), loads.end());
    std::vector<const Instruction *> order;
    for (const Block &block : code.blocks) {
      if (block.loopEnd != 0)
        (kernel.fleetingLoops.contains(block.origin) ? fleetingLoops : lastingLoops)
            .insert(block.origin);
      for (const Instruction &instruction : *block.origin)
        if (loaded.contains(&instruction) || isa<PHINode>(instruction) ||
            any_of(instruction.operands(),
                   [&](const Value *input) { return loaded.contains(input); })) {
          loaded.insert(&instruction);
          order.push_back(&instruction);
        }
    }
    for (const Instruction *instruction : reverse(order)) {
      if (isAlwaysUsed(*instruction))
        sure.insert(instruction);
      decided.insert(instruction);
    }
  }

  bool contains(const Instruction *value) const { return sure.contains(value); }

private:
  /// Nothing sinks through a loop that stays one. What another loop passes to its next iteration is
  /// judged by its ways out.
  bool isSureUser(const Instruction *user) const {
    if (isa<PHINode>(user) &&
        (lastingLoops.contains(user->getParent()) ||
         (fleetingLoops.contains(user->getParent()) && !decided.contains(user))))
      return true;
    return sure.contains(user) || user->isTerminator() ||
           (user->mayHaveSideEffects() && !loads.contains(user));
  }

  bool isAlwaysUsed(const Instruction &value) const {
    constexpr size_t mostBlocks = 256;
    SmallPtrSet<const BasicBlock *, 8> ends;
    SmallDenseSet<std::pair<const BasicBlock *, const BasicBlock *>> edges;
    for (const Use &use : value.uses()) {
      const auto *user = cast<Instruction>(use.getUser());
      const auto *phi = dyn_cast<PHINode>(user);
      if (!isSureUser(user))
        continue;
      if (!phi)
        ends.insert(user->getParent());
      else if (lastingLoops.contains(phi->getParent()))
        ends.insert(phi->getIncomingBlock(use));
      else
        edges.insert({phi->getIncomingBlock(use), phi->getParent()});
    }
    SmallSetVector<const BasicBlock *, 8> reached;
    reached.insert(value.getParent());
    for (size_t n = 0; n < reached.size(); ++n) {
      const BasicBlock *block = reached[n];
      if (ends.contains(block))
        continue;
      if (succ_empty(block) || n == mostBlocks)
        return false;
      for (const BasicBlock *next : successors(block))
        if (paths.edges.contains({block, next}) && !edges.contains({block, next}))
          reached.insert(next);
    }
    return true;
  }

  const Paths &paths;
  DenseSet<const Value *> loads, sure, decided;
  SmallPtrSet<const BasicBlock *, 8> fleetingLoops, lastingLoops;
};

/// Whether a barrier follows in the same block. No load from shared memory sinks past one.
bool isBeforeBarrier(const Instruction &access) {
  return any_of(make_range(access.getIterator(), access.getParent()->end()), isBarrier);
}

} // namespace

std::vector<Usage> findUses(const CompiledKernel &kernel, const Code &code, const Run &run) {
  Paths paths(code, run);
  DenseSet<const Value *> useful = findUseful(kernel, paths);
  std::optional<SureUses> sure;
  if (code.blocks.size() > 1)
    sure.emplace(kernel, code, paths);
  std::vector<Usage> uses;
  uses.reserve(kernel.sites.size());
  for (const Site &site : kernel.sites) {
    bool isPlain = (isa<LoadInst, StoreInst>(site.at) || isOnChipLoad(site)) && !site.written &&
                   paths.blocks.contains(site.at->getParent());
    bool maySink = isPlain && site.op == Op::Load && (isOnChipLoad(site) || !site.at->isVolatile());
    if (isPlain && !useful.contains(site.at))
      uses.push_back(Usage::None);
    else if (maySink && sure && !sure->contains(site.at) &&
             !(site.space == Space::Shared && isBeforeBarrier(*site.at)))
      uses.push_back(Usage::Partial);
    else
      uses.push_back(Usage::Full);
  }
  return uses;
}

} // namespace warplint::engine
