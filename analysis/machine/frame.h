#pragma once

#include "analysis/hardware/request.h"
#include "analysis/machine/graph.h"

namespace warplint::machine {

/// What a kernel does with its stack, and with generic addresses.
class Frame {
public:
  Frame(const Graph &graph, const Generation &generation);

  /// The variable that stands for word `word` of a local load or store, if no other kind of access
  /// can reach that word. That is so for spills, and for a whole stack that is written only at
  /// fixed offsets.
  std::optional<Variable> slotOf(const Node &node, const Instruction &access, unsigned word) const;

  unsigned slotCount() const { return slots.size(); }

  /// Whether the kernel makes a generic address that leads into the space.
  bool hasWindow(Space space) const;

  /// Whether such an address may lead into the shared memory of another block of the cluster.
  bool isDistributed() const { return hasSharedWindow && mapsRanks; }

private:
  std::map<std::pair<llvm::StringRef, int64_t>, Variable> slots;
  bool isAliased = false, hasLocalWindow = false, hasSharedWindow = false, mapsRanks = false;
};

/// The bytes for each lane that an instruction's modifiers name.
unsigned accessBytes(const Instruction &instruction);

} // namespace warplint::machine
