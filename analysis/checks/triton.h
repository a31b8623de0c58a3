#pragma once

#include "analysis/checks/findings.h"

namespace warplint::engine {

/// Gives a draft the advice that the author of a Triton kernel can follow. Triton's compiler
/// decides which lane takes which element, how wide an access is, and how shared memory is laid
/// out. The author decides the shapes of blocks, `num_warps`, and the layout of tensors.
void adviseForTriton(Draft &draft);

} // namespace warplint::engine
