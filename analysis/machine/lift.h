#pragma once

#include "analysis/machine/thread.h"

namespace warplint::machine {

/// A call that is not followed, or an instruction that is not understood.
struct UnseenCall {
  const Node *node;
  const Instruction *instruction;
  engine::Reason reason;
};

struct Lifted {
  std::vector<LiftedSite> sites;
  std::vector<UnseenCall> calls;
  std::vector<Transfer> transfers;
  /// The node that each block was made from. Blocks that are added later have none.
  llvm::DenseMap<const llvm::BasicBlock *, const Node *> nodes;
};

/// Writes the graph as IR in SSA form, behind the entry block of `thread.builder`'s function. Each
/// node becomes one block, but for a jump table, which becomes a chain of them.
Lifted lift(const Graph &graph, Thread &thread);

} // namespace warplint::machine
