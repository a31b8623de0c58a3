#pragma once

#include "analysis/kernel/kernel.h"

namespace warplint::engine {

/// A rough account from optimised IR, as if each instruction became its usual machine instructions.
Work estimateWork(const Kernel &kernel);

} // namespace warplint::engine
