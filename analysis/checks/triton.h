#pragma once

#include "analysis/checks/findings.h"

namespace warplint::engine {

/// Gives a draft the advice that the author of a Triton kernel can follow. Triton's compiler
/// decides which lane takes which element, how wide an access is, and how shared memory is laid
/// out. The author decides the shapes of blocks, `num_warps`, and the layout of tensors.
void adviseForTriton(Draft &draft);

/// ": an offset in the block is multiplied by 'stride'", for the term of an address that separates
/// the lanes. Empty if it has no argument: its constants depend on how Triton deals out a block.
std::string tritonCause(const Term &term);

} // namespace warplint::engine
