#pragma once

#include "analysis/hardware/counts.h"
#include "analysis/hardware/request.h"

#include <map>
#include <tuple>

namespace warplint {

/// What the GPU counted in one launch, by an instruction's offset in its kernel's code, its space
/// and its operation. `requests` includes those whose lanes were all predicated off.
struct RecordedCounts : std::map<std::tuple<uint64_t, Space, Op>, Counts> {};

} // namespace warplint
