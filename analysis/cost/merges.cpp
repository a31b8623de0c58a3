#include "analysis/cost/merges.h"

#include "analysis/hardware/blocks.h"

#include <llvm/IR/Instruction.h>

namespace warplint::engine {
namespace {

/// The share of stores that are joined with the one before. These are means over
/// kernels/micro/stores.cu, whose single kernels lie up to 0.3 to either side, by how their warps
/// happen to take turns.
double mergedShare(unsigned bytes, double lines) {
  double ofNarrow = lines <= 4 ? 0.7 : lines <= 8 ? 0.2 : 0;
  return bytes <= 4 ? ofNarrow : bytes == 8 ? ofNarrow * 0.4 : 0;
}

/// Whether each lane of `next` writes beside what it wrote in `first`.
bool continues(const Tally &tally, unsigned first, unsigned next) {
  const std::vector<Sweep> &ours = tally.sweeps.sites[first].kept,
                           &theirs = tally.sweeps.sites[next].kept;
  return !ours.empty() && !theirs.empty() && ours[0].pattern == theirs[0].pattern &&
         llvm::AbsoluteDifference(ours[0].address, theirs[0].address) < sectorBytes;
}

} // namespace

void mergeStores(const Kernel &kernel, const Run &run, llvm::MutableArrayRef<SiteLoad> loads) {
  std::optional<unsigned> before;
  for (auto [number, site, load] : llvm::enumerate(kernel.sites, loads)) {
    if (site.space != Space::Global)
      continue;
    // A load between two stores makes the warp wait, and so does a branch.
    std::optional<unsigned> last = std::exchange(before, number);
    if (!last || site.op != Op::Store || kernel.sites[*last].op != Op::Store ||
        kernel.sites[*last].at->getParent() != site.at->getParent() || load.requests == 0 ||
        !continues(run.tally, *last, number))
      continue;
    double left = 1 - mergedShare(site.bytes, load.actual.l2WriteLines / load.requests);
    for (Demand *demand : {&load.actual, &load.least, &load.most})
      for (double Demand::*field : {&Demand::l2Writes, &Demand::l2WriteLines, &Demand::l2Merges})
        demand->*field *= left;
  }
}

} // namespace warplint::engine
