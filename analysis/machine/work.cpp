// The compiler schedules a warp by itself. Each instruction says how many cycles to stall after it,
// which of six scoreboards its result will release, and which it must wait for. Following those
// gives the time of a warp that runs alone, but for its loads, whose latency depends on the caches.

#include "analysis/machine/work.h"

#include "analysis/machine/matrices.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/Endian.h>

using namespace llvm;

namespace warplint::machine {
namespace {

using engine::BlockWork;

constexpr unsigned scoreboards = 6;
/// In cycles, by kernels/rates.cu. Shared memory's stands for all that was not measured.
constexpr double specialLatency = 17, sharedLatency = 23, barrierLatency = 28;

struct Control {
  unsigned stall = 0, waitMask = 0;
  /// None if it is `scoreboards` or more.
  unsigned released = 0;
};

/// Bits 105 to 121 of the encoding.
Control controlOf(const Routine &routine, const Instruction &instruction) {
  if (instruction.offset + instructionBytes > routine.code.size())
    return {1, 0, scoreboards};
  uint32_t bits = support::endian::read32le(routine.code.data() + instruction.offset + 12) >> 9;
  return {.stall = bits & 15, .waitMask = bits >> 11 & 63, .released = bits >> 5 & 7};
}

Pipe pipeOf(StringRef name) {
  auto isAmong = [&](std::initializer_list<StringRef> names) { return is_contained(names, name); };
  if (isAmong({"FADD", "FMUL", "FFMA", "HADD2", "HMUL2", "HFMA2", "VIADD"}))
    return Pipe::Float;
  if (isAmong({"IMAD", "IDP"}))
    return Pipe::Multiply;
  if (isAmong({"IADD3", "IADD",   "LOP3", "PLOP3", "SHF",  "LEA",  "ISETP",
               "FSETP", "FSET",   "FSEL", "SEL",   "MOV",  "PRMT", "FMNMX",
               "IMNMX", "VIMNMX", "IABS", "I2FP",  "F2FP", "SGXT"}))
    return Pipe::Logic;
  if (isAmong({"DADD", "DMUL", "DFMA", "DSETP"}))
    return Pipe::Double;
  if (isAmong({"MUFU", "F2F", "F2I", "I2F", "FRND", "POPC", "FLO", "BREV", "REDUX"}))
    return Pipe::Special;
  return name == "SHFL" ? Pipe::Shuffle : Pipe::Other;
}

void addWork(BlockWork &work, const Instruction &instruction, unsigned capability) {
  auto [pipe, count] =
      matrixWorkOf(instruction, capability).value_or(PipeWork{pipeOf(instruction.name), 1});
  work.instructions[static_cast<size_t>(pipe)] += count;
}

/// The compiler's subroutines for denormal, infinite and huge operands.
bool isSlowPath(StringRef function) {
  return function.contains("__internal") &&
         (function.contains("slowpath") || function.contains("mediumpath") ||
          function.ends_with("f64_full"));
}

/// `sinf` and its kin reduce angles from 105615 on by a long way of their own, which is inlined.
/// Returns the value that the instruction's predicate has for those.
std::optional<bool> testsForHugeAngle(const Instruction &instruction) {
  bool isTest = instruction.name == "FSETP" && any_of(instruction.operands, [](const Operand &it) {
                  return it.text == "105615" || it.value == 105615;
                });
  return isTest ? std::optional(instruction.has("GE") || instruction.has("GEU")) : std::nullopt;
}

/// What a warp carries from one block into the next.
struct Flight {
  double now = 0;
  std::array<double, scoreboards> readyAt{};
  /// Loads that nothing has waited for yet, the scoreboards that they hold, and the latest start.
  std::vector<unsigned> loads;
  unsigned loadMask = 0;
  double loadedAt = 0;
  /// Predicates, with the value that only rare data gives them.
  SmallDenseMap<Variable, bool, 2> rareValues;
};

class Scheduler {
public:
  Scheduler(engine::Kernel &kernel, const Graph &graph, ArrayRef<const LiftedSite *> origins,
            unsigned capability)
      : kernel(kernel), graph(graph), capability(capability), arrivals(graph.nodes.size()),
        entrances(graph.nodes.size()), isAwaited(kernel.sites.size()), isRare(graph.nodes.size()),
        isDone(graph.nodes.size()) {
    for (auto [number, origin, site] : enumerate(origins, kernel.sites))
      if (site.op != Op::Store && site.space != Space::Shared && site.space != Space::Constant)
        loadSites[{origin->node, origin->instruction}].push_back(number);
    for (unsigned number : graph.order)
      for (unsigned successor : graph.nodes[number].successors())
        ++entrances[successor];
  }

  /// Nodes must come in the graph's order. Each goes on from the latest that leads to it.
  BlockWork run(unsigned number) {
    const Node &node = graph.nodes[number];
    Flight flight = std::move(arrivals[number]);
    BlockWork work{.isRare =
                       isRare[number] || (!node.code.empty() && isSlowPath(node.code[0].function))};
    double start = flight.now;
    for (const Instruction &instruction : node.code) {
      addWork(work, instruction, capability);
      issue(node, instruction, flight);
    }
    if (node.call == Node::Call::Summarised && !node.callee.empty() &&
        !isSlowPath(node.callee[0].function))
      for (const Instruction &instruction : node.callee) {
        addWork(work, instruction, capability);
        flight.now += 2;
      }
    work.cycles = flight.now - start;

    isDone.set(number);
    SmallVector<unsigned, 2> successors = node.successors();
    // What a loop loads for its next trip is waited for at the start of that.
    if (any_of(successors, [&](unsigned successor) { return isDone[successor]; }))
      awaitLoads(flight);
    for (unsigned successor : successors)
      arrivals[successor] = flight;
    markRareSide(node, flight);
    return work;
  }

private:
  void issue(const Node &node, const Instruction &instruction, Flight &flight) {
    Control control = controlOf(*node.routine, instruction);
    if ((control.waitMask & flight.loadMask) != 0 || instruction.name == "DEPBAR")
      awaitLoads(flight);
    for (unsigned n = 0; n < scoreboards; ++n)
      if ((control.waitMask >> n & 1) != 0)
        flight.now = std::max(flight.now, flight.readyAt[n]);

    auto sites = loadSites.find({&node, &instruction});
    bool hasResult = control.released < scoreboards;
    if (sites != loadSites.end() && (hasResult || instruction.name == "LDGSTS")) {
      append_range(flight.loads, sites->second);
      flight.loadMask |= 1U << control.released;
      flight.loadedAt = flight.now;
    } else if (hasResult) {
      flight.readyAt[control.released] =
          flight.now + (pipeOf(instruction.name) == Pipe::Special ? specialLatency : sharedLatency);
    }
    flight.now += instruction.name == "BAR" ? barrierLatency : std::max(control.stall, 1U);

    if (!instruction.operands.empty() && instruction.operands[0].kind == Operand::Kind::Predicate) {
      flight.rareValues.erase(instruction.operands[0].variable);
      if (std::optional<bool> value = testsForHugeAngle(instruction))
        flight.rareValues[instruction.operands[0].variable] = *value;
    }
  }

  /// The loads that are under way arrive at about the time of the one that is waited for.
  void awaitLoads(Flight &flight) {
    erase_if(flight.loads, [&](unsigned site) { return isAwaited[site]; });
    for (unsigned site : flight.loads)
      isAwaited.set(site);
    if (!flight.loads.empty())
      kernel.work.loadRounds.push_back(
          {.sites = std::exchange(flight.loads, {}), .hiddenCycles = flight.now - flight.loadedAt});
    flight.loadMask = 0;
  }

  void markRareSide(const Node &node, const Flight &flight) {
    const std::optional<Operand> &guard = node.next ? node.code.back().guard : std::nullopt;
    auto rare = guard ? flight.rareValues.find(guard->variable) : flight.rareValues.end();
    if (rare == flight.rareValues.end())
      return;
    unsigned side = rare->second != guard->isInverted ? node.targets[0] : *node.next;
    if (entrances[side] == 1)
      isRare.set(side);
  }

  engine::Kernel &kernel;
  const Graph &graph;
  unsigned capability;
  DenseMap<std::pair<const Node *, const Instruction *>, SmallVector<unsigned, 1>> loadSites;
  /// For each node.
  std::vector<Flight> arrivals;
  std::vector<unsigned> entrances;
  BitVector isAwaited, isRare, isDone;
};

} // namespace

void describeWork(engine::Kernel &kernel, const Graph &graph, const Lifted &lifted,
                  ArrayRef<const LiftedSite *> origins, unsigned capability) {
  for (unsigned number : graph.order)
    for (const Instruction &instruction : graph.nodes[number].code)
      if (instruction.name.ends_with("MMA") && !matrixWorkOf(instruction, capability))
        return;
  Scheduler scheduler(kernel, graph, origins, capability);
  std::vector<BlockWork> byNode(graph.nodes.size());
  for (unsigned number : graph.order)
    byNode[number] = scheduler.run(number);
  for (const BasicBlock &block : *kernel.function)
    if (const Node *node = lifted.nodes.lookup(&block); node && !node->code.empty())
      kernel.work.blocks.emplace_back(byNode[node - graph.nodes.data()]).block = &block;
}

} // namespace warplint::machine
