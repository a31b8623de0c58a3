#pragma once

#include "analysis/kernel/kernel.h"
#include "analysis/warp/code.h"

namespace warplint::engine {

/// The part of a kernel that decides where its sites point and which lanes come to them.
Code translate(const Kernel &kernel);

} // namespace warplint::engine
