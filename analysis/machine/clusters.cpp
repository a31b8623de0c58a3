#include "analysis/machine/clusters.h"

#include "analysis/kernel/special_registers.h"
#include "analysis/machine/rank_uses.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warplint::machine {
namespace {

using Special = engine::SpecialRegister::Kind;

constexpr StringLiteral rankName = "SR_CgaCtaId", reciprocalName = "the reciprocal of a cluster";

bool isNamed(const Builder &b, const Value *value, StringRef name) {
  const Builder::Origin *origin = b.originOf(value);
  return origin && origin->name == name;
}

bool isRank(const Builder &b, Value *value, unsigned depth = 0) {
  constexpr unsigned deepest = 3;
  auto *phi = dyn_cast<PHINode>(value);
  if (!phi)
    return isNamed(b, value, rankName);
  return depth < deepest &&
         all_of(
             phi->incoming_values(),
             [&](Value *each) { return each == phi || isRank(b, each, depth + 1); });
}

bool isRankInTopByte(const Builder &b, Value *value) {
  Value *rank = nullptr;
  if (!match(value, m_Shl(m_Value(rank), m_SpecificInt(rankShift))) &&
      !match(value, m_Mul(m_Value(rank), m_SpecificInt(1 << rankShift))))
    return false;
  match(rank, m_ZExt(m_Trunc(m_Value(rank))));
  return isRank(b, rank);
}

/// Blocks are ranked along x first.
Value *rankIn(Builder &b, const std::array<unsigned, 3> &cluster) {
  Value *rank = b.number(0);
  for (unsigned axis = 3; axis-- > 0;)
    if (cluster[axis] != 1)
      rank = b.add(b.multiply(rank, b.number(cluster[axis])),
                   b.CreateURem(engine::createRead(b, {Special::BlockIndex, axis}),
                                b.number(cluster[axis])));
  return rank;
}

/// A block finds its cluster as `unsigned(float(index) * reciprocal)`, which is the quotient.
Value *recoverClusterIndex(Builder &b, Value *value) {
  using engine::FloatFunction;
  Value *product =
      floatOperandOf(floatOperandOf(value, FloatFunction::ToUnsigned), FloatFunction::Truncate);
  if (!floatOperandOf(product, FloatFunction::Fma))
    return nullptr;
  auto *call = cast<CallInst>(product);
  for (unsigned first : {1, 2}) {
    Value *index = floatOperandOf(call->getArgOperand(first), FloatFunction::FromUnsigned);
    Value *factor = call->getArgOperand(3 - first), *word = nullptr;
    if (index && match(index, m_ZExt(m_Value(word))) && word->getType() == value->getType() &&
        isNamed(b, factor, reciprocalName))
      return b.CreateUDiv(word, cast<CallInst>(factor)->getArgOperand(1));
  }
  return nullptr;
}

} // namespace

Value *isInOwnBlock(Builder &b, Value *address) {
  return b.CreateICmpEQ(b.CreateLShr(b.low(address), rankShift),
                        b.unknown(Unknown::Function, 32, {}, rankName));
}

Value *readClusterConstant(Builder &b, const Generation &generation, const Routine &kernel,
                           uint64_t offset) {
  if (!generation.cluster || !kernel.cluster)
    return nullptr;
  const ClusterConstants &at = *generation.cluster;
  const std::array<unsigned, 3> &cluster = *kernel.cluster;
  for (unsigned axis = 0; axis < 3; ++axis) {
    Value *extent = b.number(cluster[axis]);
    if (offset == at.extents + 4 * axis)
      return extent;
    if (offset == at.reciprocals + 4 * axis)
      return b.unknown(Unknown::Function, 32, extent, reciprocalName);
    if (offset == at.counts + 4 * axis)
      return b.CreateUDiv(engine::createRead(b, {Special::GridDim, axis}), extent);
  }
  return offset == at.size ? b.number(cluster[0] * cluster[1] * cluster[2]) : nullptr;
}

void resolveClusters(Builder &b, const Routine &kernel, ArrayRef<LiftedSite> sites,
                     ArrayRef<WeakVH> anchors) {
  std::vector<llvm::Instruction *> topBytes;
  for (llvm::Instruction &instruction : instructions(b.function))
    if (isRankInTopByte(b, &instruction))
      topBytes.push_back(&instruction);
  DenseSet<const Value *> shared;
  bool hasRemote = false;
  for (auto [lifted, anchor] : zip(sites, anchors)) {
    hasRemote |= anchor && lifted.site.kind == engine::Site::Kind::Remote;
    if (anchor && lifted.site.space == Space::Shared &&
        lifted.site.kind != engine::Site::Kind::Remote)
      shared.insert(anchor);
  }

  if (!hasRemote && onlyPlacesSharedMemory(b, topBytes, shared)) {
    for (llvm::Instruction *each : topBytes)
      each->replaceAllUsesWith(Constant::getNullValue(each->getType()));
  } else {
    // The interpreter knows that a product by 2^24 has no lower bits, whatever the rank is.
    for (llvm::Instruction *each : topBytes) {
      b.SetInsertPoint(each);
      each->replaceAllUsesWith(
          b.CreateMul(each->getOperand(0), ConstantInt::get(each->getType(), 1 << rankShift)));
    }
    for (Value *anchor : anchors)
      if (shared.contains(anchor)) {
        auto *call = cast<CallInst>(anchor);
        b.SetInsertPoint(call);
        Value *address = call->getArgOperand(0);
        call->setArgOperand(0, b.CreateAnd(b.low(address), (1 << rankShift) - 1));
      }
  }
  if (!kernel.cluster)
    return;
  for (llvm::Instruction &instruction : instructions(b.function)) {
    b.SetInsertPoint(&instruction);
    if (Value *value = isNamed(b, &instruction, rankName) ? rankIn(b, *kernel.cluster)
                                                          : recoverClusterIndex(b, &instruction))
      instruction.replaceAllUsesWith(value);
  }
}

} // namespace warplint::machine
