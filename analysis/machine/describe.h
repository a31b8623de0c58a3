#pragma once

#include "analysis/machine/front_end.h"
#include "analysis/machine/lift.h"

namespace warplint::machine {

/// The places outside system headers that lead to an instruction, innermost first.
std::vector<Location> chainOf(const Node &node, const Instruction &instruction, const Graph &graph,
                              const UserFiles &files);

/// What the user calls the lifted function's arguments and variables.
engine::Names namesFor(const engine::Kernel *source);

/// Gives each of `kernel`'s sites the description of the site of `source` that it most likely came
/// from, at the line that the machine code names. A site without one explains itself.
/// `chains` has one entry for each site.
void describe(engine::Kernel &kernel, llvm::ArrayRef<std::vector<Location>> chains,
              const engine::Kernel *source);

} // namespace warplint::machine
