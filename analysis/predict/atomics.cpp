#include "analysis/predict/atomics.h"

#include <llvm/IR/Instructions.h>

namespace warplint::engine {

bool joinsLanes(const Kernel &kernel, unsigned number) {
  const Site &site = kernel.sites[number];
  if (site.kind == Site::Kind::Increment && site.space == Space::Shared)
    return true;
  const auto *atomic = llvm::dyn_cast<llvm::AtomicRMWInst>(site.at);
  if (!atomic || !atomic->getType()->isIntegerTy() ||
      atomic->getOperation() == llvm::AtomicRMWInst::Xchg)
    return false;
  return llvm::none_of(kernel.addressOf(number).formula().terms, [](const Term &term) {
    return (term.variation() & (varies::thread | varies::data)) != 0;
  });
}

bool isResultUsed(const Kernel &kernel, unsigned number) {
  const Site &site = kernel.sites[number];
  return site.returnsValue || !site.at->use_empty();
}

} // namespace warplint::engine
