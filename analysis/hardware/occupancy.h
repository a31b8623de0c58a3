#pragma once

#include "analysis/hardware/device.h"

namespace warplint {

/// What a block that uses `bytes` takes of an SM's shared memory.
unsigned allocatedShared(const Device &device, unsigned bytes);

/// The blocks that an SM holds at a time, as by `cuda_occupancy.h`; 0 if not one fits.
/// `registers` are for each thread, and 0 if they are not known.
unsigned residentBlocks(const Device &device, unsigned warps, unsigned registers,
                        unsigned sharedBytes);

} // namespace warplint
