#pragma once

#include "analysis/kernel/kernel.h"
#include "analysis/machine/lift.h"

namespace warplint::machine {

/// Fills in the blocks and load rounds of `kernel.work` from the instructions' mnemonics and
/// control bits. `origins` has what each of the kernel's sites was lifted from.
/// A kernel with a matrix product of unknown size gets none, and so no time.
void describeWork(engine::Kernel &kernel, const Graph &graph, const Lifted &lifted,
                  llvm::ArrayRef<const LiftedSite *> origins, unsigned capability);

} // namespace warplint::machine
