#include "analysis/hardware/async_copy.h"

#include "analysis/hardware/blocks.h"

namespace warplint {

uint64_t bypassSectors(const Request &source, const DestinationBlocks &blocks) {
  llvm::SmallVector<std::pair<uint64_t, uint8_t>, warpSize> pairs;
  forEachLane(source.active, [&](unsigned lane) {
    pairs.emplace_back(source.address[lane] / lineBytes, blocks[lane]);
  });
  llvm::sort(pairs);
  return llvm::unique(pairs) - pairs.begin();
}

} // namespace warplint
