#include "analysis/source/private_arrays.h"

#include "analysis/source/unroll.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace warplint::engine {
namespace {

/// Up to this size, ptxas answers a read at a run-time index by selecting among registers.
constexpr uint64_t selectableBytes = 256;

enum class Index { Constant, ConstantIfUnrolled, Variable };

Index indexOf(const IrSite &site, ScalarEvolution &evolution) {
  if (!site.address || !site.address->getType()->isPointerTy())
    return Index::Variable;
  const SCEV *offset = evolution.removePointerBase(evolution.getSCEV(site.address));
  if (isa<SCEVConstant>(offset))
    return Index::Constant;
  bool varies = SCEVExprContains(offset, [&](const SCEV *part) {
    const auto *counter = dyn_cast<SCEVAddRecExpr>(part);
    return isa<SCEVUnknown>(part) ||
           (counter && (isUnrollingForbidden(*counter->getLoop()) ||
                        evolution.getSmallConstantMaxTripCount(counter->getLoop()) - 1 >= 1024));
  });
  return varies ? Index::Variable : Index::ConstantIfUnrolled;
}

} // namespace

void dropArraysInRegisters(std::vector<IrSite> &sites, const Analyses &analyses) {
  MapVector<const AllocaInst *, std::vector<IrSite *>> arrays;
  for (IrSite &site : sites)
    if (const auto *array = dyn_cast_or_null<AllocaInst>(site.object))
      arrays[array].push_back(&site);
  SmallPtrSet<const Value *, 8> inRegisters;
  for (auto &[array, accesses] : arrays) {
    Index reads = Index::Constant, writes = Index::Constant;
    for (const IrSite *site : accesses) {
      Index &worst = site->op == Op::Load ? reads : writes;
      worst = std::max(worst, indexOf(*site, analyses.evolution));
    }
    std::optional<TypeSize> size = array->getAllocationSize(array->getDataLayout());
    bool isSmall = size && *size <= selectableBytes;
    if (writes != Index::Variable && (reads != Index::Variable || isSmall))
      inRegisters.insert(array);
  }
  std::erase_if(sites, [&](const IrSite &site) { return inRegisters.contains(site.object); });
}

} // namespace warplint::engine
