#pragma once

#include "analysis/machine/module.h"

namespace warplint::machine {

/// A basic block, in one chain of calls.
struct Node {
  enum class Call {
    None,
    /// It ends in a call into another file, or through a pointer.
    Unknown,
    /// It ends in a call that is recursive, or would make the graph too large.
    TooLarge,
    /// It ends in a call of `callee`, which only computes, and was not worth a copy of its own.
    Summarised,
  };

  const Listing *listing = nullptr;
  const Routine *routine = nullptr;
  /// Empty for the one node in which lanes exit, and the one in which they trap.
  llvm::ArrayRef<Instruction> code;
  /// Where the last instruction leads if it is carried out. Only a jump table has several.
  llvm::SmallVector<unsigned, 1> targets;
  /// Where the lanes go whose guard fails, so that they skip the last instruction.
  std::optional<unsigned> next;
  Call call = Call::None;
  llvm::ArrayRef<Instruction> callee;
  /// The call that leads here, as the node that ends in it.
  std::optional<unsigned> caller;
  bool isTrap = false;
  /// It was a loop that serves its lanes one at a time; see `straighten`.
  bool isSerial = false;
  /// The body of the wait loop that `straighten` took out here. It may include this node's own
  /// code.
  std::vector<llvm::ArrayRef<Instruction>> spin;

  llvm::SmallVector<unsigned, 2> successors() const {
    llvm::SmallVector<unsigned, 2> all(targets.begin(), targets.end());
    if (next)
      all.push_back(*next);
    return all;
  }
};

/// A kernel's control flow, with a copy of each function for each call of it.
struct Graph {
  /// The entry is first.
  std::vector<Node> nodes;
  /// The nodes' numbers, in reverse post-order.
  std::vector<unsigned> order;
  /// The code that the nodes refer to, by symbol.
  std::map<llvm::StringRef, Listing> listings;
};

llvm::Expected<Graph> buildGraph(const Module &module, llvm::StringRef kernel);

/// Whether an instruction ends a basic block.
bool isJump(const Instruction &instruction);

} // namespace warplint::machine
