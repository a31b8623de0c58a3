#pragma once

#include "analysis/hardware/request.h"

namespace warplint {

/// For each lane of a `cp.async`, a number for the aligned 32 bytes of shared memory that it fills.
/// Lanes that fill the same 32 bytes have the same number. Numbers start at 1; all are 0 for any
/// other request.
using DestinationBlocks = std::array<uint8_t, warpSize>;

/// The sectors of a `cp.async.cg`: one for each distinct pair of a source line and a destination
/// block. A line that is copied to an odd multiple of 16 fills five blocks, and takes five sectors.
uint64_t bypassSectors(const Request &source, const DestinationBlocks &blocks);

} // namespace warplint
