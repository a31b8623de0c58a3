#include "analysis/machine/rank_uses.h"

#include "analysis/machine/spaces.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warplint::machine {
namespace {

constexpr uint64_t rankBits = uint64_t{0x7f} << rankShift, allBits = ~uint64_t{0};

/// How a value depends on the rank.
struct Dependence {
  /// The bits that may change with it.
  uint64_t bits = 0;
  /// If set, the value is so many times `rank << 24`, plus what does not depend on the rank.
  std::optional<int> times = 0;
  /// It depends on the rank only where it is a generic address of shared memory.
  bool isInWindow = false;

  /// Whether it is `rank << 24` plus an offset. No offset into shared memory is large enough to
  /// carry into the rank's byte.
  bool isAddress() const { return times == 1; }
  bool operator==(const Dependence &) const = default;
};

Dependence inBits(uint64_t bits) {
  return bits != 0 ? Dependence{bits, std::nullopt} : Dependence();
}

/// A carry may change every bit above the lowest.
Dependence carried(uint64_t bits) { return inBits(bits | -bits); }

Dependence multiple(int times) {
  return {times == 0 ? 0 : times == 1 ? rankBits : carried(rankBits).bits, times};
}

class Tracer {
public:
  Tracer(const Builder &builder, ArrayRef<llvm::Instruction *> topBytes)
      : builder(builder), spaces(builder.function), sources(topBytes.begin(), topBytes.end()) {}

  /// Returns false if the loops do not settle.
  bool trace() {
    constexpr unsigned mostRounds = 12;
    ReversePostOrderTraversal<Function *> order(&builder.function);
    bool changed = true;
    for (unsigned round = 0; round < mostRounds && std::exchange(changed, false); ++round)
      for (BasicBlock *block : order)
        for (llvm::Instruction &instruction : *block) {
          Dependence now = sources.contains(&instruction) ? multiple(1) : compute(instruction);
          auto [entry, isNew] = known.try_emplace(&instruction);
          changed |= std::exchange(entry->second, now) != now || isNew;
        }
    return !changed;
  }

  Dependence of(const Value *value) const { return known.lookup(value); }

private:
  /// The dependence of a phi or a select. Undefined choices, and those from a loop's back edge that
  /// are not traced yet, are ignored.
  Dependence oneOf(iterator_range<const Use *> choices) const {
    std::optional<Dependence> all;
    for (const Value *choice : choices) {
      if (isa<UndefValue>(choice) || (isa<llvm::Instruction>(choice) && !known.contains(choice)))
        continue;
      Dependence one = of(choice);
      one.isInWindow |= one.bits == 0;
      all = !all ? one
                 : Dependence{all->bits | one.bits,
                              all->times == one.times ? one.times : std::nullopt,
                              all->isInWindow && one.isInWindow};
    }
    return all.value_or(Dependence());
  }

  Dependence ofCall(const CallInst &call) const {
    std::optional<engine::Primitive> primitive = engine::primitiveOf(&call);
    // An unknown value does not become worse through the rank. Nor does a branch part other lanes
    // if the rank only adds the same offset to all.
    if (builder.originOf(&call) || primitive == engine::Primitive::IsInSpace)
      return {};
    if (primitive == engine::Primitive::Split && of(call.getArgOperand(1)).times)
      return of(call.getArgOperand(0));
    bool movesLanes = call.getCalledOperand()->getName().contains("shfl.sync");
    return movesLanes && of(call.getArgOperand(2)).bits == 0 ? of(call.getArgOperand(1))
                                                             : inBits(allBits);
  }

  Dependence ofSum(const llvm::Instruction &sum, int sign) const {
    const Value *left = sum.getOperand(0), *right = sum.getOperand(1);
    Dependence a = of(left), b = of(right);
    Dependence result =
        a.times && b.times ? multiple(*a.times + sign * *b.times) : carried(a.bits | b.bits);
    result.isInWindow = (a.isInWindow && b.bits == 0 && spaces.isOffset(right)) ||
                        (b.isInWindow && a.bits == 0 && spaces.isOffset(left) && sign > 0) ||
                        (result.isAddress() && spaces.of(&sum) == Space::Shared);
    return result;
  }

  Dependence ofBinary(llvm::Instruction &instruction) const {
    Dependence a = of(instruction.getOperand(0)), b = of(instruction.getOperand(1));
    uint64_t number = 0;
    bool byConstant = match(instruction.getOperand(1), m_ConstantInt(number));
    switch (instruction.getOpcode()) {
    case llvm::Instruction::Add:
      return ofSum(instruction, 1);
    case llvm::Instruction::Sub:
      return ofSum(instruction, -1);
    case llvm::Instruction::ICmp:
      return inBits(a.isAddress() && b.isAddress() ? 0 : 1);
    case llvm::Instruction::And:
      if (match(&instruction, m_c_And(m_Value(), m_ConstantInt(number))))
        return (a.isAddress() || b.isAddress()) && (~number & rankBits) == 0
                   ? multiple(1)
                   : inBits((a.bits | b.bits) & number);
      return inBits(a.bits | b.bits);
    case llvm::Instruction::Or:
    case llvm::Instruction::Xor:
      if (a.times && match(&instruction, m_Not(m_Value())))
        return multiple(-*a.times);
      return a.isAddress() && byConstant && number >> rankShift == 0 ? multiple(1)
                                                                     : inBits(a.bits | b.bits);
    case llvm::Instruction::Mul:
      return carried(a.bits | b.bits);
    case llvm::Instruction::Shl:
      return b.bits == 0 ? carried(a.bits) : inBits(allBits);
    case llvm::Instruction::LShr:
    case llvm::Instruction::AShr:
      return inBits(byConstant && number < 64 && (a.isAddress() || isa<LShrOperator>(instruction))
                        ? a.bits >> number
                        : allBits);
    case llvm::Instruction::URem:
      return inBits(byConstant && std::has_single_bit(number) ? a.bits & (number - 1) : allBits);
    default:
      return inBits(allBits);
    }
  }

  Dependence ofCast(const llvm::Instruction &cast) const {
    Dependence operand = of(cast.getOperand(0));
    unsigned width = cast.getType()->getIntegerBitWidth();
    if (operand.isAddress() && width >= 32)
      return multiple(1);
    return isa<SExtInst>(cast) ? carried(operand.bits)
                               : inBits(operand.bits & maskTrailingOnes<uint64_t>(width));
  }

  Dependence compute(llvm::Instruction &instruction) const {
    if (all_of(instruction.operands(), [&](const Value *it) { return of(it).bits == 0; }))
      return {};
    if (isa<PHINode>(instruction))
      return oneOf(instruction.operands());
    if (isa<SelectInst>(instruction) && of(instruction.getOperand(0)).bits == 0)
      return oneOf({instruction.op_begin() + 1, instruction.op_end()});
    if (auto *call = dyn_cast<CallInst>(&instruction))
      return ofCall(*call);
    if (isa<BinaryOperator, ICmpInst>(instruction))
      return ofBinary(instruction);
    return isa<TruncInst, ZExtInst, SExtInst>(instruction) ? ofCast(instruction) : inBits(allBits);
  }

  const Builder &builder;
  Spaces spaces;
  DenseSet<const Value *> sources;
  DenseMap<const Value *, Dependence> known;
};

} // namespace

bool onlyPlacesSharedMemory(const Builder &builder, ArrayRef<llvm::Instruction *> topBytes,
                            const DenseSet<const Value *> &sharedAnchors) {
  if (topBytes.empty())
    return true;
  Tracer tracer(builder, topBytes);
  if (!tracer.trace())
    return false;
  for (const BasicBlock &block : builder.function)
    for (const llvm::Instruction &instruction : block) {
      if (!instruction.getType()->isVoidTy())
        continue;
      // An anchor's last operand may be where a copy goes in shared memory.
      for (auto [number, operand] : enumerate(instruction.operands())) {
        bool isShared = number == 3 || (number == 0 && sharedAnchors.contains(&instruction));
        Dependence dependence = tracer.of(operand);
        if (!dependence.isInWindow &&
            (dependence.bits & (isShared ? (1 << rankShift) - 1 : allBits)) != 0)
          return false;
      }
    }
  return true;
}

} // namespace warplint::machine
