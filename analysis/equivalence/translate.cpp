#include "analysis/equivalence/translator.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace warplint::equivalence {
namespace {

const llvm::Value *conditionOf(const BasicBlock *block) {
  const llvm::Instruction *end = block->getTerminator();
  return end->getNumSuccessors() > 1 ? end->getOperand(0) : nullptr;
}

} // namespace

Translator::Translator(const Prepared &prepared, const engine::Owners &owners)
    : prepared(prepared), owners(owners), layout(prepared.module->getDataLayout()),
      dominators(*prepared.kernel), loops(dominators) {}

Register Translator::emit(Instruction instruction) {
  instruction.result = fresh();
  emitEffect(instruction);
  return instruction.result;
}

void Translator::emitEffect(Instruction instruction) {
  instruction.place = place;
  code.instructions.push_back(instruction);
}

uint32_t Translator::addSite(Site site) {
  site.place = place;
  code.sites.push_back(std::move(site));
  return code.sites.size() - 1;
}

void Translator::emitNamed(Op op, const Twine &text) {
  emitEffect({.op = op, .number = addSite({.text = text.str()})});
}

uint32_t Translator::placeOf(const DILocation *location) {
  if (!location)
    return 0;
  auto [entry, isNew] = places.try_emplace(location, code.places.size());
  if (!isNew)
    return entry->second;
  const DILocation *own = location;
  while (own->getInlinedAt() &&
         (own->getLine() == 0 || owners.of(own->getFile()) != engine::Owner::User))
    own = own->getInlinedAt();
  code.places.push_back(
      {{own->getFilename().str(), own->getLine(), std::max(own->getColumn(), 1U)},
       prepared.signatures.lookup({own->getScope()->getSubprogram(), own->getLine()}),
       own != location});
  return entry->second;
}

/// The phis of `to` take their values all at once, so one that another reads is copied first.
void Translator::jump(const BasicBlock *from, const BasicBlock *to) {
  List targets, sources;
  for (const PHINode &phi : to->phis()) {
    targets.append(listOf(&phi));
    sources.append(listOf(phi.getIncomingValueForBlock(from)));
  }
  if (!lack.empty())
    emitNamed(Op::Unsupported, std::exchange(lack, {}));
  uint32_t ofBranch = std::exchange(place, 0);
  SmallDenseSet<uint32_t, 16> overwritten;
  for (Register target : targets)
    overwritten.insert(target.index);
  for (Register &source : sources)
    if (overwritten.contains(source.index))
      source = emit({.op = Op::Move, .a = source});
  for (auto [target, source] : zip(targets, sources))
    emitEffect({.op = Op::Move, .result = target, .a = source});
  jumps.emplace_back(code.instructions.size(), to);
  emitEffect({Op::Jump});
  place = ofBranch;
}

/// The lanes for which `condition` is false come to the next instruction that is emitted.
void Translator::branch(Register condition, const BasicBlock *from, const BasicBlock *to,
                        bool leavesLoop) {
  auto at = static_cast<uint32_t>(code.instructions.size());
  code.branches.push_back({at, leavesLoop});
  emitEffect({.op = Op::Branch, .a = condition});
  jump(from, to);
  code.instructions[at].number = code.instructions.size();
}

void Translator::translateTerminator(const llvm::Instruction &terminator) {
  const BasicBlock *block = terminator.getParent();
  const Loop *loop = loops.getLoopFor(block);
  bool leavesLoop = loop && loop->isLoopExiting(block);
  if (const auto *choice = dyn_cast<SwitchInst>(&terminator)) {
    for (auto way : choice->cases())
      branch(emit({.op = Op::Compare,
                   .width = static_cast<uint8_t>(widthOf(way.getCaseValue()->getType())),
                   .variant = CmpInst::ICMP_EQ,
                   .a = registerOf(choice->getCondition()),
                   .b = registerOf(way.getCaseValue())}),
             block, way.getCaseSuccessor(), false);
    jump(block, choice->getDefaultDest());
  } else if (isa<BranchInst>(terminator)) {
    if (const llvm::Value *condition = conditionOf(block))
      branch(registerOf(condition), block, terminator.getSuccessor(0), leavesLoop);
    jump(block, terminator.getSuccessor(terminator.getNumSuccessors() - 1));
  } else if (isa<ReturnInst>(terminator)) {
    emitEffect({Op::Exit});
  } else {
    emitNamed(Op::Trap, "code that should be unreachable");
  }
}

/// Keeps each loop's blocks together, so that lanes that have left it wait for the others.
void Translator::translateLoop(const Loop *loop, ArrayRef<BasicBlock *> order) {
  for (auto [index, block] : enumerate(order)) {
    if (starts.contains(block) || (loop && !loop->contains(block)))
      continue;
    if (const Loop *inner = loops.getLoopFor(block); inner != loop) {
      translateLoop(inner, order.drop_front(index));
      continue;
    }
    starts[block] = code.instructions.size();
    for (const llvm::Instruction &instruction :
         make_range(block->getFirstNonPHIIt(), block->end())) {
      place = placeOf(instruction.getDebugLoc());
      size_t first = code.instructions.size();
      if (instruction.isTerminator()) {
        translateTerminator(instruction);
        continue;
      }
      List results = translate(instruction);
      if (!lack.empty()) {
        code.instructions.resize(first);
        emitNamed(Op::Unsupported, std::exchange(lack, {}));
        results.assign(scalarsOf(instruction.getType(), layout).size(), Register{});
      }
      lists[&instruction] = std::move(results);
    }
  }
}

/// A phi depends on the branches that lead to it, and that of a loop on those that end the loop.
void Translator::noteControls() {
  for (const BasicBlock &block : *prepared.kernel) {
    if (block.phis().empty())
      continue;
    SmallVector<BasicBlock *> deciders;
    BasicBlock *top = dominators[&block]->getIDom()->getBlock();
    if (loops.isLoopHeader(&block))
      loops.getLoopFor(&block)->getExitingBlocks(deciders);
    else
      for (const BasicBlock *from : predecessors(&block))
        for (const DomTreeNode *node = dominators[from]; node != dominators[top]->getIDom();
             node = node->getIDom())
          deciders.push_back(node->getBlock());
    for (const BasicBlock *decider : deciders)
      if (const llvm::Value *condition = conditionOf(decider))
        for (const PHINode &phi : block.phis())
          for (Register value : listOf(&phi))
            controls.emplace_back(value, registerOf(condition));
  }
}

Code Translator::run() {
  Function &kernel = *prepared.kernel;
  ReversePostOrderTraversal<Function *> traversal(&kernel);
  translateLoop(nullptr, std::vector(traversal.begin(), traversal.end()));
  for (auto [at, target] : jumps)
    code.instructions[at].number = starts[target];
  noteControls();
  if (code.sites.size() > UINT16_MAX)
    code.instructions[0] = {.op = Op::Unsupported,
                            .number = addSite({.text = "more than 65,535 accesses in one kernel"})};
  for (const auto &[line, signature] : prepared.signatures)
    code.signatures.insert(signature);
  kernel.getFnAttribute("nvvm.maxntid").getValueAsString().getAsInteger(10, code.mostThreads);
  analyzeFlow(code, controls);
  assignRoles(code);
  allocateRegisters(code);
  return std::move(code);
}

Code translate(const Prepared &prepared, const engine::Owners &owners) {
  return Translator(prepared, owners).run();
}

} // namespace warplint::equivalence
