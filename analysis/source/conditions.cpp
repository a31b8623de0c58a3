#include "analysis/source/conditions.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

namespace warplint::engine {

using namespace llvm;

namespace {

void addLeaves(const Value *condition, Leaves &leaves) {
  using namespace PatternMatch;
  constexpr size_t mostLeaves = 32;
  const auto *instruction = dyn_cast<Instruction>(condition);
  const Value *a = nullptr, *b = nullptr;
  if (!instruction || leaves.size() >= mostLeaves)
    return;
  if (match(condition, m_Not(m_Value(a))) || match(condition, m_Freeze(m_Value(a)))) {
    addLeaves(a, leaves);
  } else if (match(condition, m_LogicalOp(m_Value(a), m_Value(b)))) {
    addLeaves(a, leaves);
    addLeaves(b, leaves);
  } else {
    leaves.push_back(instruction);
  }
}

bool divides(const Value *value, unsigned depth = 0) {
  const auto *instruction = dyn_cast<Instruction>(value);
  return instruction && depth < 7 && !isa<PHINode>(instruction) &&
         (instruction->isIntDivRem() ||
          any_of(
              instruction->operands(),
              [&](const Value *operand) { return divides(operand, depth + 1); }));
}

/// Whether a condition can come out as `outcome` for more than one reason.
bool hasAlternatives(const Value *condition, bool outcome, unsigned depth = 0) {
  using namespace PatternMatch;
  const Value *a = nullptr, *b = nullptr;
  if (match(condition, m_Not(m_Value(a))))
    return hasAlternatives(a, !outcome, depth + 1);
  if (depth > 8 || !match(condition, m_LogicalOp(m_Value(a), m_Value(b))))
    return false;
  return match(condition, m_LogicalOr()) == outcome || hasAlternatives(a, outcome, depth + 1) ||
         hasAlternatives(b, outcome, depth + 1);
}

} // namespace

Leaves testsOf(const BasicBlock &block) {
  Leaves leaves;
  if (const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
      branch && branch->isConditional())
    addLeaves(branch->getCondition(), leaves);
  return leaves;
}

const Value *subjectOf(const Instruction *test) {
  return isa<CmpInst>(test) ? test->getOperand(isa<Constant>(test->getOperand(0)) ? 1 : 0) : test;
}

bool isBodyOfEither(const BasicBlock &block) {
  return count_if(predecessors(&block),
                  [](const BasicBlock *from) { return !from->getSingleSuccessor(); }) > 1 &&
         any_of(predecessors(&block), [&](const BasicBlock *second) {
           return is_contained(predecessors(&block), second->getSinglePredecessor()) &&
                  any_of(successors(second), [&](const BasicBlock *past) {
                    return past != &block && !is_contained(successors(past), &block);
                  });
         });
}

bool isBodyOfFoldedEither(const BasicBlock &block, bool mayMeet) {
  const BasicBlock *from = block.getSinglePredecessor();
  const auto *branch = from ? dyn_cast<BranchInst>(from->getTerminator()) : nullptr;
  return branch && branch->isConditional() &&
         hasAlternatives(branch->getCondition(), branch->getSuccessor(0) == &block) &&
         (!mayMeet || divides(branch->getCondition()));
}

} // namespace warplint::engine
