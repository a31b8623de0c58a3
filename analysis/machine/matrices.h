#pragma once

#include "analysis/hardware/device.h"
#include "analysis/machine/instruction.h"

namespace warplint::machine {

struct PipeWork {
  Pipe pipe;
  /// Its time, in plain instructions of that pipe.
  double count;
};

/// For a warp's part in a matrix product whose shape the instruction names; else none.
std::optional<PipeWork> matrixWorkOf(const Instruction &instruction, unsigned capability);

} // namespace warplint::machine
