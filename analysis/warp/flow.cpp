#include "analysis/warp/flow.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>

using namespace llvm;

namespace warplint::engine {

Flow::Flow(Function &kernel) : dominators(kernel), loops(dominators) {
  ReversePostOrderTraversal<Function *> traversal(&kernel);
  place(nullptr, std::vector(traversal.begin(), traversal.end()));
  findControllers(kernel);
  measureDistances();
  for (auto [number, block] : enumerate(drop_begin(blocks))) {
    const BasicBlock *top = dominators.getNode(block.origin)->getIDom()->getBlock();
    if (block.loopEnd != 0) {
      block.exitDeciders = decidersOf(block.origin, block.origin, block.loopEnd);
    } else if (isa<PHINode>(block.origin->front())) {
      // What a lane takes out of a loop depends on the iteration in which it leaves.
      for (const BasicBlock *from : predecessors(block.origin))
        for (const Loop *loop = loops.getLoopFor(from); loop && !loop->contains(block.origin);
             loop = loop->getParentLoop())
          top = dominators.findNearestCommonDominator(top, loop->getHeader());
      block.selectors = decidersOf(block.origin, top, number + 1);
    }
  }
}

/// Reverse post-order, but with each loop in one piece.
void Flow::place(const Loop *loop, ArrayRef<BasicBlock *> order) {
  for (auto [position, block] : enumerate(order)) {
    if (numbers.contains(block))
      continue;
    const Loop *inner = loops.getLoopFor(block);
    unsigned number = blocks.size();
    if (inner == loop) {
      numbers[block] = number;
      blocks.push_back({.origin = block, .isInLoop = loop != nullptr});
      continue;
    }
    std::vector<BasicBlock *> inside;
    for (size_t n = position; inside.size() < inner->getNumBlocks(); ++n)
      if (inner->contains(order[n]))
        inside.push_back(order[n]);
    place(inner, inside);
    blocks[number].loopEnd = blocks.size();
  }
}

void Flow::findControllers(Function &kernel) {
  PostDominatorTree after(kernel);
  for (auto [number, block] : enumerate(blocks)) {
    if (succ_size(block.origin) < 2)
      continue;
    const DomTreeNode *end = after.getNode(block.origin)->getIDom();
    for (const BasicBlock *next : successors(block.origin))
      for (const DomTreeNode *node = after.getNode(next); node && node != end && node->getBlock();
           node = node->getIDom())
        blocks[numberOf(node->getBlock())].controllers.push_back(number);
  }
}

/// The branches from `top` on, and before block number `end`, that decide whether an edge into
/// `block` is taken.
std::vector<unsigned> Flow::decidersOf(const BasicBlock *block, const BasicBlock *top,
                                       unsigned end) const {
  SmallSetVector<unsigned, 8> found;
  auto add = [&](unsigned number) {
    if (number < end && dominators.dominates(top, blocks[number].origin))
      found.insert(number);
  };
  for (const BasicBlock *from : predecessors(block))
    add(numberOf(from));
  for (size_t done = 0; done < found.size();)
    for_each(blocks[found[done++]].controllers, add);
  std::vector<unsigned> deciders;
  copy_if(found, std::back_inserter(deciders),
          [&](unsigned number) { return succ_size(blocks[number].origin) > 1; });
  return deciders;
}

void Flow::measureDistances() {
  std::vector<const BasicBlock *> work;
  for (const Block &block : blocks)
    if (succ_empty(block.origin)) {
      distances[block.origin] = 0;
      work.push_back(block.origin);
    }
  for (size_t n = 0; n < work.size(); ++n)
    for (const BasicBlock *from : predecessors(work[n]))
      if (distances.try_emplace(from, distances.lookup(work[n]) + 1).second)
        work.push_back(from);
}

unsigned Flow::sharedDepth(const BasicBlock *from, const BasicBlock *to) const {
  const Loop *loop = loops.getLoopFor(from);
  while (loop && !loop->contains(to))
    loop = loop->getParentLoop();
  return loop ? loop->getLoopDepth() : 0;
}

bool Flow::leavesLoop(const BasicBlock *block) const {
  const Loop *loop = loops.getLoopFor(block);
  return loop && loop->isLoopExiting(block);
}

const BasicBlock *Flow::wayOut(const BasicBlock *block) const {
  return *min_element(successors(block), [&](const BasicBlock *a, const BasicBlock *b) {
    return distances.lookup_or(a, ~0U) < distances.lookup_or(b, ~0U);
  });
}

} // namespace warplint::engine
