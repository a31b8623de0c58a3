#pragma once

#include "analysis/machine/graph.h"

namespace warplint::machine {

/// Takes out two kinds of loop that the source does not have, or whose trips change no count:
///
/// - The retries of a wait, as at an mbarrier. They touch no memory, and always lead to one place.
/// - The compiler's loop around an instruction that needs uniform operands, which serves one lane
///   after another. Each lane has its own uniform registers here, so one trip serves all.
void straighten(Graph &graph);

} // namespace warplint::machine
