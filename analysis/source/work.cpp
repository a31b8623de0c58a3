#include "analysis/source/work.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// The machine instructions for one of the IR, and the cycles until their result is there.
struct Expansion {
  Pipe pipe = Pipe::Other;
  double count = 0, latency = 0;
};

constexpr double plainLatency = 4, doubleLatency = 8, specialLatency = 17, sharedLatency = 24;
/// A division, or a function of the maths library, is about so many instructions in a row.
constexpr double routineLength = 12;
/// Compilers unroll a loop of one block so often, and start the loads of all copies together.
constexpr unsigned usualUnrolling = 4;

Expansion arithmetic(const Type *type, double count = 1) {
  if (type->isDoubleTy())
    return {Pipe::Double, count, count * doubleLatency};
  return {type->isFPOrFPVectorTy() ? Pipe::Float : Pipe::Logic, count, count * plainLatency};
}

Expansion ofCall(const CallBase &call) {
  StringRef name = call.getCalledOperand()->getName();
  if (isAssumeLikeIntrinsic(&call) || name.starts_with("warplint"))
    return {};
  if (name.contains(".shfl."))
    return {Pipe::Shuffle, 1, sharedLatency};
  if (name.contains("mma.") && !name.contains(".load") && !name.contains(".store"))
    return {Pipe::Tensor, 2, 2 * sharedLatency};
  if (name.contains(".approx") || name.starts_with("__nv_fast"))
    return {Pipe::Special, 1, specialLatency};
  if (name.contains(".barrier") || name.contains(".sreg."))
    return {Pipe::Other, 1, sharedLatency};
  return arithmetic(call.getType(), name.starts_with("__nv") ? routineLength : 1);
}

/// Whether the product becomes part of a multiply-add.
bool isFused(const Instruction &product) {
  const auto *user = product.hasOneUse() ? cast<Instruction>(product.user_back()) : nullptr;
  return user && user->getOperand(0) == &product &&
         is_contained({Instruction::FAdd, Instruction::FSub, Instruction::Add}, user->getOpcode());
}

Expansion expand(const Instruction &instruction) {
  const Type *type = instruction.getType();
  switch (instruction.getOpcode()) {
  case Instruction::Call:
    return ofCall(cast<CallBase>(instruction));
  case Instruction::Mul:
  case Instruction::FMul:
    return isFused(instruction) ? Expansion() : arithmetic(type);
  case Instruction::SDiv:
  case Instruction::UDiv:
  case Instruction::SRem:
  case Instruction::URem:
  case Instruction::FDiv:
  case Instruction::FRem:
    return arithmetic(type, isa<Constant>(instruction.getOperand(1)) ? 3 : routineLength);
  case Instruction::GetElementPtr:
    return cast<GetElementPtrInst>(instruction).hasAllConstantIndices()
               ? Expansion()
               : Expansion{Pipe::Multiply, 1, plainLatency};
  case Instruction::FPToSI:
  case Instruction::FPToUI:
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return {Pipe::Special, 1, specialLatency};
  case Instruction::Br:
    return {Pipe::Other, 1, plainLatency};
  case Instruction::FNeg:
    return {};
  default:
    return isa<BinaryOperator, CmpInst, SelectInst, SIToFPInst, UIToFPInst>(instruction)
               ? arithmetic(type)
               : Expansion();
  }
}

/// Whether it is of the kind that steps and tests a loop's counter, which unrolling does less
/// often.
bool onlyCounts(const Instruction &instruction) {
  return isa<BranchInst, ICmpInst>(instruction) ||
         (instruction.getOpcode() == Instruction::Add && isa<PHINode>(instruction.getOperand(0)) &&
          isa<Constant>(instruction.getOperand(1)));
}

/// When a value is there: after so many cycles, and so many waits for global memory.
struct Arrival {
  double cycles = 0;
  unsigned rounds = 0;
};

} // namespace

Work estimateWork(const Kernel &kernel) {
  DenseMap<const Instruction *, SmallVector<unsigned, 1>> sitesAt;
  for (auto [number, site] : enumerate(kernel.sites))
    sitesAt[site.at].push_back(number);

  Work work;
  for (const BasicBlock &block : *kernel.function) {
    BlockWork result{&block};
    DenseMap<const Value *, Arrival> arrivals;
    std::vector<std::vector<unsigned>> rounds;
    double issued = 0;
    bool isTightLoop =
        is_contained(successors(&block), &block) && count_if(block, [&](const Instruction &it) {
                                                      return sitesAt.contains(&it);
                                                    }) < usualUnrolling;
    for (const Instruction &instruction : make_range(block.getFirstNonPHIIt(), block.end())) {
      Arrival start;
      for (const Value *operand : instruction.operands()) {
        Arrival ready = arrivals.lookup(operand);
        start = {std::max(start.cycles, ready.cycles), std::max(start.rounds, ready.rounds)};
      }
      Expansion expansion = expand(instruction);
      if (isTightLoop && onlyCounts(instruction))
        expansion.count /= usualUnrolling;
      Arrival end{start.cycles + expansion.latency, start.rounds};
      for (unsigned number : sitesAt.lookup(&instruction)) {
        const Site &site = kernel.sites[number];
        expansion = {Pipe::Other, 1};
        if (site.op == Op::Store || instruction.use_empty())
          continue;
        if (site.space == Space::Shared || site.space == Space::Constant) {
          end.cycles = start.cycles + sharedLatency;
        } else {
          end.rounds = start.rounds + 1;
          rounds.resize(std::max<size_t>(rounds.size(), end.rounds));
          rounds[start.rounds].push_back(number);
        }
      }
      arrivals[&instruction] = end;
      result.instructions[static_cast<size_t>(expansion.pipe)] += expansion.count;
      issued += expansion.count;
      result.cycles = std::max({result.cycles, end.cycles, issued});
    }
    for (std::vector<unsigned> &sites : rounds)
      work.loadRounds.push_back({std::move(sites), isTightLoop ? usualUnrolling : 1});
    work.blocks.push_back(result);
  }
  return work;
}

} // namespace warplint::engine
