#pragma once

// Launches that the host code does not give, or not whole, are completed here.

#include "analysis/equivalence/trials.h"

namespace warplint::equivalence {

/// That of the unknown or the buffer that stands for a scalar in an argument.
std::string keyOf(uint32_t position, uint32_t offset);

/// Gives an unknown to each integer and pointer that has no field. `positions` may be empty.
void complete(symbolic::LaunchFunction &function, const Code &code, const engine::Hints &hints,
              llvm::ArrayRef<uint32_t> positions);

std::vector<Dim> plausibleBlocks(Both<const Code *> codes);

/// A launch's own numbers. An unknown grid has a thread for each index below the largest integer.
symbolic::LaunchFunction functionOf(const Launch &launch, Dim block, Both<const Code *> codes,
                                    const Code &code, const engine::Hints &hints);

} // namespace warplint::equivalence
