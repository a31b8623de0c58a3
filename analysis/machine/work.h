#pragma once

#include "analysis/kernel/kernel.h"
#include "analysis/machine/lift.h"

namespace warplint::machine {

/// Fills in the blocks and load rounds of `kernel.work` from the instructions' mnemonics and
/// control bits. `origins` has what each of the kernel's sites was lifted from.
void describeWork(engine::Kernel &kernel, const Graph &graph, const Lifted &lifted,
                  llvm::ArrayRef<const LiftedSite *> origins);

} // namespace warplint::machine
