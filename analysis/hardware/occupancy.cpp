#include "analysis/hardware/occupancy.h"

#include <llvm/Support/MathExtras.h>

namespace warplint {

unsigned allocatedShared(const Device &device, unsigned bytes) {
  // From sm_80 on, the driver keeps a KiB of each block for itself.
  return device.capability >= 80 ? llvm::alignTo(bytes + 1024, 128) : llvm::alignTo(bytes, 256);
}

unsigned residentBlocks(const Device &device, unsigned warps, unsigned registers,
                        unsigned sharedBytes) {
  // Each of the four schedulers has its own registers, and gives them to a thread in eights.
  constexpr unsigned schedulers = 4, registersOfLane = 512, registerUnit = 8;
  unsigned warpsOfSm = device.warpsPerSm;
  if (registers != 0)
    warpsOfSm = std::min<unsigned>(
        warpsOfSm, registersOfLane / llvm::alignTo(registers, registerUnit) * schedulers);
  unsigned blocks = std::min(device.blocksPerSm, warpsOfSm / warps);
  unsigned shared = allocatedShared(device, sharedBytes);
  return shared != 0 ? std::min(blocks, device.sharedKiB * 1024 / shared) : blocks;
}

} // namespace warplint
