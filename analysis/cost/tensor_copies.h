#pragma once

#include "analysis/cost/workload.h"

namespace warplint::engine {

/// Gives a kernel's tensor stores their traffic, which only their maps know: together they write
/// what the threads put into shared memory, or else what the copy engine brought there.
/// Returns false if a tensor copy is made whose bytes or places cannot be told, so that the launch
/// has no time.
bool addTensorCopies(const Kernel &kernel, Workload &workload);

} // namespace warplint::engine
