#include "analysis/cost/tensor_copies.h"

#include "analysis/hardware/blocks.h"

#include <llvm/IR/Constant.h>

namespace warplint::engine {

bool addTensorCopies(const Kernel &kernel, Workload &workload) {
  double staged = 0, brought = 0, stores = 0;
  for (auto [site, load] : llvm::zip(kernel.sites, workload.sites)) {
    bool isUnsized = site.unmodelled.why == Why::TensorMap;
    // From source, a tensor copy has a size but no place.
    bool isUnplaced = site.length && llvm::isa<llvm::Constant>(site.address);
    if (load.requests > 0 && (isUnplaced || (isUnsized && site.op == Op::Load)))
      return false;
    if (isUnsized)
      stores += load.requests;
    else if (site.length && site.op == Op::Load)
      brought += load.actual.l1Sectors * sectorBytes;
    else if (site.space == Space::Shared && site.op == Op::Store &&
             site.kind != Site::Kind::AsyncCopy)
      staged += load.requests * std::popcount(site.lanes) * site.bytes;
  }
  double bytes = staged > 0 ? staged : brought;
  if (stores == 0 || bytes == 0)
    return stores == 0;
  for (auto [site, load] : llvm::zip(kernel.sites, workload.sites))
    if (site.unmodelled.why == Why::TensorMap) {
      double own = bytes * load.requests / stores;
      double sectors = own / sectorBytes, lines = own / lineBytes;
      load.actual = load.cured = load.least = load.most = {.l1Sectors = sectors,
                                                           .l1Cycles = lines,
                                                           .l2Writes = sectors,
                                                           .l2WriteLines = lines,
                                                           .dramWrites = sectors,
                                                           .dramLines = lines};
    }
  workload.assumptions.emplace_back("tensor stores of all that is put into shared memory");
  return true;
}

} // namespace warplint::engine
