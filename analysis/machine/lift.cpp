#include "analysis/machine/lift.h"

#include "analysis/kernel/primitives.h"
#include "analysis/machine/meanings.h"
#include "analysis/machine/vocabulary.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace warplint::machine {
namespace {

using engine::Primitive;
using engine::Why;
using State = std::vector<Value *>;

/// The registers in which a function that follows the ABI may return its result.
constexpr Variable firstResult = 4, resultCount = 12;

class Lifter {
public:
  Lifter(const Graph &graph, Thread &thread)
      : graph(graph), thread(thread), b(thread.builder), blocks(graph.nodes.size()) {}

  Lifted lift() {
    for (unsigned number : graph.order) {
      blocks[number].block = BasicBlock::Create(b.getContext(), "", &b.function);
      result.nodes[blocks[number].block] = &graph.nodes[number];
    }
    findLoops();
    thread.state = initialState();
    b.SetInsertPoint(&b.function.getEntryBlock());
    jump(0);
    for (unsigned number : graph.order)
      liftNode(number);
    result.sites = std::move(thread.sites);
    result.transfers = std::move(thread.transfers);
    return std::move(result);
  }

private:
  struct Block {
    BasicBlock *block = nullptr;
    bool isHeader = false;
    /// What the variables hold on each edge into it, until it is lifted.
    std::vector<std::pair<BasicBlock *, State>> arrivals;
    /// For the header of a loop, once it is lifted.
    std::vector<std::pair<Variable, PHINode *>> phis;
  };

  /// Also finds the variables that the code names, as only those need phis in loops.
  void findLoops() {
    BitVector isPlaced(graph.nodes.size());
    named.resize(variables::firstSlot + thread.frame.slotCount());
    named.set(variables::firstPredicate, named.size());
    for (unsigned number : graph.order) {
      const Node &node = graph.nodes[number];
      isPlaced.set(number);
      for (unsigned target : node.targets)
        blocks[target].isHeader |= isPlaced[target];
      if (node.next)
        blocks[*node.next].isHeader |= isPlaced[*node.next];
      for (const Instruction &instruction : node.code)
        for (const Operand &operand : instruction.operands)
          for (Variable first : {operand.variable, operand.uniform})
            if (first != variables::zero)
              named.set(first, first + 4);
    }
    named.reset(variables::zero);
    named.reset(variables::truth);
  }

  State initialState() {
    using namespace variables;
    State state(named.size(), UndefValue::get(b.getInt32Ty()));
    std::fill(&state[firstPredicate], &state[firstBarrier], UndefValue::get(b.getInt1Ty()));
    std::fill(&state[firstYield], &state[group], b.getFalse());
    state[zero] = b.number(0);
    state[truth] = b.getTrue();
    state[group] = b.number(-1);
    return state;
  }

  /// Notes the edge from the block in hand.
  BasicBlock *arriveAt(unsigned number) {
    Block &target = blocks[number];
    for (auto [variable, phi] : target.phis)
      phi->addIncoming(thread.state[variable], b.GetInsertBlock());
    if (target.phis.empty() && !graph.nodes[number].code.empty())
      target.arrivals.emplace_back(b.GetInsertBlock(), thread.state);
    return target.block;
  }

  void jump(unsigned number) { b.CreateBr(arriveAt(number)); }

  void enter(Block &block) {
    auto arrivals = std::move(block.arrivals);
    thread.state = arrivals[0].second;
    for (Variable variable : named.set_bits()) {
      Value *&value = thread.state[variable];
      if (!block.isHeader &&
          all_of(arrivals, [&](const auto &each) { return each.second[variable] == value; }))
        continue;
      PHINode *phi = b.CreatePHI(value->getType(), 2, "r" + Twine(variable) + ".");
      for (const auto &[from, state] : arrivals)
        phi->addIncoming(state[variable], from);
      value = phi;
      if (block.isHeader)
        block.phis.emplace_back(variable, phi);
    }
  }

  void liftNode(unsigned number) {
    const Node &node = graph.nodes[number];
    thread.node = &node;
    b.SetInsertPoint(blocks[number].block);
    if (node.code.empty()) {
      node.isTrap ? static_cast<llvm::Instruction *>(b.CreateUnreachable()) : b.CreateRetVoid();
      return;
    }
    // All ways here lead through a call that does not return.
    if (blocks[number].arrivals.empty()) {
      b.CreateUnreachable();
      return;
    }
    enter(blocks[number]);
    auto isOwnCode = [&](ArrayRef<Instruction> code) { return code.data() == node.code.data(); };
    if (any_of(node.spin, isOwnCode))
      for_each(node.spin, [&](ArrayRef<Instruction> code) { skipRetries(code); });
    noteUnknownCode(node, node.code);
    for (const Instruction &instruction : node.code)
      if (!isJump(instruction))
        liftInstruction(thread, instruction);
    for (ArrayRef<Instruction> code : node.spin)
      if (!isOwnCode(code))
        skipRetries(code);
    const Instruction &last = node.code.back();
    if (last.name == "BRA" && (last.has("DIV") || last.has("CONV")))
      assumeConvergence(last);
    if (node.next)
      branch(node, last);
    if (node.call != Node::Call::None && !call(node, last))
      b.CreateUnreachable();
    else if (node.targets.size() > 1)
      jumpThroughTable(node, last);
    else
      jump(node.targets[0]);
  }

  /// Lists each instruction that is not understood, once.
  void noteUnknownCode(const Node &node, ArrayRef<Instruction> code) {
    for (const Instruction &instruction : code)
      if (std::string what = notUnderstoodIn(instruction);
          !what.empty() && unknownCode.insert(what).second)
        result.calls.push_back({&node,
                                code.data() == node.code.data() ? &instruction : &node.code.back(),
                                {Why::UnknownCode, what}});
  }

  /// Stands in for running `code` any number of times.
  void forgetResults(ArrayRef<Instruction> code, StringRef name) {
    noteUnknownCode(*thread.node, code);
    for (Variable variable : resultsOf(code))
      thread.state[variable] = b.unknown(
          Unknown::Anything, thread.state[variable]->getType()->getIntegerBitWidth(), {}, name);
  }

  void skipRetries(ArrayRef<Instruction> code) {
    forgetResults(code, "the retries of a wait");
    for (const Instruction &instruction : code)
      if (instruction.name == "YIELD")
        liftInstruction(thread, instruction);
  }

  void split(Value *way) {
    Value *&group = thread.state[variables::group];
    group = createPrimitive(b, Primitive::Split, b.getInt32Ty(), {group, way});
  }

  /// Sends on the lanes that do not carry the jump out, and leaves the others in a new block.
  void branch(const Node &node, const Instruction &last) {
    Value *condition = last.guard ? thread.predicate(*last.guard) : b.getTrue();
    if (!last.operands.empty() && last.operands[0].kind == Operand::Kind::Predicate)
      condition = last.guard ? b.CreateAnd(condition, thread.predicate(last.operands[0]))
                             : thread.predicate(last.operands[0]);
    if (last.has("ANY"))
      condition = b.CreateIsNotNull(createPrimitive(b, Primitive::Ballot, b.getInt32Ty(),
                                                    {thread.state[variables::group], condition}));
    // Lanes that exit need no label.
    if (!graph.nodes[node.targets[0]].code.empty() && !last.has("U"))
      split(condition);
    BasicBlock *taken =
        BasicBlock::Create(b.getContext(), "", &b.function, b.GetInsertBlock()->getNextNode());
    b.CreateCondBr(condition, taken, arriveAt(*node.next));
    b.SetInsertPoint(taken);
  }

  /// BRA.DIV leads to slower code if the lanes of its mask are apart, which brings them together
  /// for a shuffle or a vote, and perhaps for longer.
  void assumeConvergence(const Instruction &test) {
    Step step(thread, test);
    step.nextPredicate();
    Value *mask = step.nextIs(Operand::Kind::Register) ? step.integer() : b.number(-1);
    Value *&group = thread.state[variables::group];
    group = b.choose(
        step.guard, createPrimitive(b, Primitive::Join, b.getInt32Ty(), {group, mask, b.getTrue()}),
        group);
  }

  /// `BRX R6 -0x290` leads that far from the next instruction.
  void jumpThroughTable(const Node &node, const Instruction &last) {
    Step step(thread, last);
    step.nextPredicate();
    Value *place = step.integer();
    if (step.operandsLeft() != 0 && !step.nextIs(Operand::Kind::Integer))
      place = b.unknown(Unknown::Anything, 32, {}, last.name);
    place = b.add(place, b.number(last.offset + instructionBytes +
                                  (step.operandsLeft() != 0 ? step.next().value : 0)));
    split(place);
    for (unsigned target : drop_end(node.targets)) {
      BasicBlock *next =
          BasicBlock::Create(b.getContext(), "", &b.function, b.GetInsertBlock()->getNextNode());
      ArrayRef<Instruction> code = graph.nodes[target].code;
      b.CreateCondBr(b.CreateICmpEQ(place, b.number(code.empty() ? -1 : code[0].offset)),
                     arriveAt(target), next);
      b.SetInsertPoint(next);
    }
    jump(node.targets.back());
  }

  /// What a function writes follows from lifting it once, apart, and without regard to its jumps.
  ArrayRef<Variable> resultsOf(ArrayRef<Instruction> callee) {
    auto [entry, isNew] = summaries.try_emplace(callee.data());
    if (isNew) {
      Thread apart{b,  thread.module, thread.constants, thread.frame, thread.node, thread.state,
                   {}, &entry->second};
      for (const Instruction &instruction : callee)
        if (!isJump(instruction))
          liftInstruction(apart, instruction);
      for (const LiftedSite &each : apart.sites)
        each.site.at->eraseFromParent();
      sort(entry->second);
      entry->second.erase(unique(entry->second), entry->second.end());
      erase_if(entry->second,
               [](Variable variable) { return variable >= variables::firstBarrier; });
    }
    return entry->second;
  }

  /// Stands in for a call that is not followed. Returns whether it returns.
  bool call(const Node &node, const Instruction &last) {
    if (node.call == Node::Call::Summarised) {
      forgetResults(node.callee, last.name);
      return true;
    }
    Step step(thread, last);
    step.nextPredicate();
    StringRef symbol = step.nextIs(Operand::Kind::Symbol)
                           ? step.next().text
                           : thread.constants.symbolAt(step.integer(64));
    if (symbol == "__assertfail")
      return false;
    // A subroutine of the kernel's own follows no convention, and is taken to write R2 to R15.
    bool followsAbi = last.has("ABS");
    for (Variable variable = followsAbi ? firstResult : 2;
         variable < (followsAbi ? firstResult + resultCount : 16); ++variable)
      thread.state[variable] = b.unknown(Unknown::OwnData, 32);
    if (node.call == Node::Call::TooLarge || !engine::isRuntimeFunction(symbol)) {
      // ptxas names a copy of a function "$kernel$function" or "function$1".
      if (auto [original, number] = symbol.rsplit('$'); all_of(number, isDigit))
        symbol = original;
      std::string name = demangle(symbol.substr(symbol.rfind('$') + 1));
      result.calls.push_back({&node,
                              &last,
                              {node.call == Node::Call::TooLarge ? Why::LargeCall
                               : symbol.empty()                  ? Why::IndirectCall
                                                                 : Why::ExternalCall,
                               name.substr(0, name.find('('))}});
    }
    return true;
  }

  const Graph &graph;
  Thread &thread;
  Builder &b;
  std::vector<Block> blocks;
  BitVector named;
  std::map<const Instruction *, std::vector<Variable>> summaries;
  StringSet<> unknownCode;
  Lifted result;
};

} // namespace

Lifted lift(const Graph &graph, Thread &thread) { return Lifter(graph, thread).lift(); }

} // namespace warplint::machine
