#pragma once

#include "analysis/kernel/kernel.h"

namespace warplint::engine {

/// Whether the lanes of an atomic that meet on one word are joined without the user's help: by the
/// hardware for an increment in shared memory, and by ptxas for an integer at an address that all
/// lanes share. Machine code has one lane for the latter anyway.
bool joinsLanes(const Kernel &kernel, unsigned site);

/// Whether the kernel goes on with the old value that an atomic returns.
bool isResultUsed(const Kernel &kernel, unsigned site);

} // namespace warplint::engine
