#include "analysis/machine/graph.h"

#include "analysis/machine/straighten.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace warplint::machine {
namespace {

/// In instructions, over all copies. From the first size on, functions that only compute are not
/// copied; from the second, none is.
constexpr size_t mostForArithmetic = 20'000, mostInstructions = 400'000;
/// How often a function may stand in one chain of calls.
constexpr unsigned mostRecursion = 1;

/// An instruction, in the listing of the routine `symbol`.
struct Position {
  StringRef symbol;
  unsigned number = 0;

  auto operator<=>(const Position &other) const {
    return std::pair(symbol.data(), number) <=> std::pair(other.symbol.data(), other.number);
  }
  bool operator==(const Position &other) const = default;
};

const Operand *labelOf(const Instruction &instruction) {
  bool hasLabel = !instruction.operands.empty() &&
                  instruction.operands.back().kind == Operand::Kind::Symbol &&
                  instruction.operands.back().suffix.empty();
  return hasLabel ? &instruction.operands.back() : nullptr;
}

bool onlyComputes(ArrayRef<Instruction> code) {
  return none_of(code, [](const Instruction &instruction) {
    return is_contained({"CALL", "EXIT", "BAR", "WARPSYNC"}, instruction.name) ||
           usesTexture(instruction.name) ||
           any_of(instruction.operands, [](const Operand &operand) {
             return operand.kind == Operand::Kind::Address || operand.indexesConstants();
           });
  });
}

class GraphBuilder {
public:
  explicit GraphBuilder(const Module &module) : module(module) {}

  Expected<Graph> build(StringRef kernel) {
    if (std::optional<Position> entry = startOf(kernel))
      nodeAt(*entry, std::nullopt);
    exit = graph.nodes.size();
    graph.nodes.resize(exit + 2);
    graph.nodes[exit + 1].isTrap = true;
    positions.resize(graph.nodes.size());
    for (unsigned number = 0; number < graph.nodes.size() && fault.empty(); ++number)
      if (!graph.nodes[number].code.empty())
        connect(number);
    if (!fault.empty())
      return createStringError(fault);
    straighten(graph);
    findOrder();
    return std::move(graph);
  }

private:
  std::optional<Position> startOf(StringRef name) {
    auto routine = module.cubin.routines.find(name);
    if (routine == module.cubin.routines.end())
      return std::nullopt;
    StringRef symbol = routine->first();
    if (!graph.listings.contains(symbol)) {
      Expected<Listing> listing = module.listingOf(symbol);
      if (!listing) {
        fault = toString(listing.takeError());
        return std::nullopt;
      }
      BitVector &starts = leaders[symbol];
      starts.resize(listing->instructions.size() + 1);
      for (const auto &label : listing->labels)
        starts.set(label.second);
      starts.set(listing->instructions.size());
      graph.listings.emplace(symbol, std::move(*listing));
    }
    return Position{symbol};
  }

  unsigned nodeAt(Position position, std::optional<unsigned> caller) {
    const Listing &listing = graph.listings.at(position.symbol);
    if (position.number >= listing.instructions.size())
      return exit + 1;
    auto [entry, isNew] = numbers.try_emplace({position, caller}, graph.nodes.size());
    if (!isNew)
      return entry->second;
    const BitVector &starts = leaders[position.symbol];
    unsigned end = position.number + 1;
    while (!starts[end] && !isJump(listing.instructions[end - 1]))
      ++end;
    size += end - position.number;
    graph.nodes.push_back(
        {.listing = &listing,
         .routine = &module.cubin.routines.at(position.symbol),
         .code = ArrayRef(listing.instructions).slice(position.number, end - position.number),
         .caller = caller});
    positions.push_back({position.symbol, end});
    return entry->second;
  }

  unsigned nodeAfter(unsigned number) {
    return nodeAt(positions[number], graph.nodes[number].caller);
  }

  unsigned nodeAtLabel(unsigned from, StringRef label) {
    const Node &node = graph.nodes[from];
    auto found = node.listing->labels.find(label);
    if (found != node.listing->labels.end())
      return nodeAt({positions[from].symbol, found->second}, node.caller);
    fault = "a jump leads to the unknown label '" + label.str() + "'";
    return exit;
  }

  unsigned follow(unsigned from, StringRef name) {
    auto local = graph.nodes[from].listing->labels.find(name);
    std::optional<Position> start = local != graph.nodes[from].listing->labels.end()
                                        ? Position{positions[from].symbol, local->second}
                                        : startOf(name);
    Node &node = graph.nodes[from];
    if (!start) {
      node.call = Node::Call::Unknown;
      return nodeAfter(from);
    }
    unsigned depth = 0;
    for (std::optional<unsigned> at = from; at; at = graph.nodes[*at].caller)
      depth += graph.nodes[*at].code.back().function == name;
    if (size > mostForArithmetic) {
      node.callee = ArrayRef(graph.listings.at(start->symbol).instructions)
                        .drop_front(start->number)
                        .take_while([&](const Instruction &each) { return each.function == name; });
      if (onlyComputes(node.callee))
        node.call = Node::Call::Summarised;
    }
    if (node.call == Node::Call::None && (depth >= mostRecursion || size > mostInstructions))
      node.call = Node::Call::TooLarge;
    return node.call == Node::Call::None ? nodeAt(*start, from) : nodeAfter(from);
  }

  SmallVector<unsigned, 1> targetsOf(unsigned number, const Instruction &last) {
    const Operand *label = labelOf(last);
    std::optional<unsigned> caller = graph.nodes[number].caller;
    if (last.name == "EXIT" || (last.name == "RET" && !caller))
      return {exit};
    if (last.name == "BPT" || last.name == "KILL")
      return {exit + 1};
    if (last.name == "RET")
      return {nodeAfter(*caller)};
    // The other way of a test for convergence only repeats the code, one group at a time.
    if (!isJump(last) || last.has("DIV"))
      return {nodeAfter(number)};
    if (last.name == "CALL" && !(label && label->text.starts_with(".L")))
      return {follow(number,
                     label && last.operands[0].kind != Operand::Kind::Register ? label->text : "")};
    if (label && !last.name.contains('X'))
      return {nodeAtLabel(number, label->text)};
    SmallVector<unsigned, 1> targets;
    for (StringRef target : split(last.targets, ','))
      if (unsigned node = nodeAtLabel(number, target); !is_contained(targets, node))
        targets.push_back(node);
    if (last.targets.empty())
      fault = "'" + last.name.str() + "' jumps to places that are not listed";
    return targets;
  }

  void connect(unsigned number) {
    const Instruction &last = graph.nodes[number].code.back();
    SmallVector<unsigned, 1> targets = targetsOf(number, last);
    graph.nodes[number].targets = targets;
    bool hasCondition =
        last.guard || (!last.operands.empty() && last.operands[0].kind == Operand::Kind::Predicate);
    if (isJump(last) && hasCondition && !last.has("DIV")) {
      unsigned next = nodeAfter(number);
      if (targets.size() != 1 || targets[0] != next)
        graph.nodes[number].next = next;
    }
  }

  void findOrder() {
    BitVector seen(graph.nodes.size());
    // A node, and how many of its successors have been visited.
    std::vector<std::pair<unsigned, unsigned>> path{{0, 0}};
    seen.set(0);
    while (!path.empty()) {
      auto [number, done] = path.back();
      const Node &node = graph.nodes[number];
      ++path.back().second;
      std::optional<unsigned> next = done < node.targets.size()    ? node.targets[done]
                                     : done == node.targets.size() ? node.next
                                                                   : std::nullopt;
      if (!next) {
        graph.order.push_back(number);
        path.pop_back();
      } else if (!seen[*next]) {
        seen.set(*next);
        path.emplace_back(*next, 0);
      }
    }
    std::ranges::reverse(graph.order);
  }

  const Module &module;
  Graph graph;
  /// For each node, the instruction after its last.
  std::vector<Position> positions;
  std::map<std::pair<Position, std::optional<unsigned>>, unsigned> numbers;
  StringMap<BitVector> leaders;
  /// The node of the trap follows that of the exit.
  unsigned exit = 0;
  size_t size = 0;
  std::string fault;
};

} // namespace

bool isJump(const Instruction &instruction) {
  return is_contained(
      {"BRA", "JMP", "BRX", "BRXU", "JMX", "JMXU", "CALL", "RET", "EXIT", "BPT", "KILL"},
      instruction.name);
}

Expected<Graph> buildGraph(const Module &module, StringRef kernel) {
  return GraphBuilder(module).build(kernel);
}

} // namespace warplint::machine
