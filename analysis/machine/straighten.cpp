#include "analysis/machine/straighten.h"

#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace warplint::machine {
namespace {

using Kind = Operand::Kind;

/// libcu++ backs off in 8 blocks.
constexpr size_t mostSpinNodes = 32;

bool isWait(const Instruction &instruction) {
  return (instruction.name == "SYNCS" && instruction.has("PHASECHK")) ||
         (instruction.name == "USETMAXREG" && instruction.has("TRY_ALLOC"));
}

bool isQuiet(const Instruction &instruction) {
  return isWait(instruction) ||
         (!instruction.has(Kind::Address) && !usesTexture(instruction.name) &&
          none_of(instruction.operands, std::mem_fn(&Operand::indexesConstants)) &&
          !is_contained({"CALL", "RET", "EXIT", "BAR"}, instruction.name));
}

/// Whether the node ends in a branch on the result of its own wait, and if so, whether it jumps
/// when the wait is over.
std::optional<bool> jumpsWhenDone(const Node &node) {
  const Instruction &last = node.code.back();
  if (last.name != "BRA" || !node.next || node.targets.size() != 1)
    return std::nullopt;
  const Operand &condition = last.guard ? *last.guard : last.operands[0];
  // A uniform predicate is copied to one of the threads' own before a branch can use it.
  bool hasWait = any_of(node.code, [&](const Instruction &each) {
    return isWait(each) && !each.operands.empty() &&
           (each.operands[0].variable == condition.variable || each.name != "SYNCS");
  });
  return hasWait ? std::optional(!condition.isInverted) : std::nullopt;
}

unsigned pastJumps(const Graph &graph, unsigned number) {
  const Node &node = graph.nodes[number];
  bool onlyJumps = node.code.size() == 1 && node.code[0].name == "BRA" && !node.next;
  return onlyJumps ? node.targets[0] : number;
}

/// The code between `from` and `end`, if all of it is quiet, leads nowhere else but into traps, and
/// regroups no lanes that `wait` does not.
std::vector<ArrayRef<Instruction>> detourBetween(const Graph &graph, const Node &wait,
                                                 unsigned from, unsigned end) {
  SmallSetVector<unsigned, 8> seen;
  seen.insert(from);
  std::vector<ArrayRef<Instruction>> detour;
  int openBarriers = 0;
  for (size_t done = 0; done < seen.size(); ++done) {
    const Node &node = graph.nodes[seen[done]];
    if (seen[done] == end || node.isTrap)
      continue;
    if (detour.size() == mostSpinNodes || node.code.empty() || !all_of(node.code, isQuiet))
      return {};
    for (const Instruction &instruction : node.code) {
      openBarriers += instruction.name == "BSSY" ? 1 : instruction.name == "BSYNC" ? -1 : 0;
      if (instruction.name == "WARPSYNC" && &node != &wait)
        return {};
    }
    detour.push_back(node.code);
    seen.insert_range(node.successors());
  }
  return openBarriers == 0 ? detour : std::vector<ArrayRef<Instruction>>();
}

bool servesLanesInTurn(const Node &node, unsigned number) {
  auto picksLane = [](const Instruction &each) {
    return each.name == "ELECT" || (each.name == "R2UR" && each.has(Kind::Predicate));
  };
  // A loop with an ordinary access must stay, as each of its trips makes a request.
  auto isAccess = [](const Instruction &each) {
    return each.has(Kind::Address) && !each.name.starts_with("U") && each.name != "SYNCS";
  };
  return node.next && node.code.back().has("ANY") && node.targets[0] == number &&
         any_of(node.code, picksLane) && none_of(node.code, isAccess);
}

} // namespace

void straighten(Graph &graph) {
  // Retries have waits of their own, so no edge changes until all have been looked at.
  std::vector<std::pair<Node *, unsigned>> ways;
  for (auto [number, node] : enumerate(graph.nodes)) {
    if (node.code.empty())
      continue;
    if (servesLanesInTurn(node, number)) {
      node.isSerial = true;
      ways.emplace_back(&node, *node.next);
    } else if (std::optional<bool> jumps = jumpsWhenDone(node)) {
      unsigned done = pastJumps(graph, *jumps ? node.targets[0] : *node.next);
      node.spin = detourBetween(graph, node, *jumps ? *node.next : node.targets[0], done);
      if (!node.spin.empty())
        ways.emplace_back(&node, done);
    }
  }
  for (auto [node, way] : ways) {
    node->targets = {way};
    node->next.reset();
  }
}

} // namespace warplint::machine
