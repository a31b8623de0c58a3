#pragma once

#include "project/settings.h"
#include "project/source.h"

#include <llvm/Support/Chrono.h>

namespace warplint {

/// Puts the machine code of `source.output` into the cache, where a `MachineCodeJob` finds it, so
/// that no check compiles what the build has compiled. The build's nvcc must have begun at `start`
/// and just have succeeded: an object holds no checksum of its sources, so later nothing can tell
/// which text it came from. The entry rests on the contents of all that the source reads.
/// Run it in a `Child`, as it uses `Tools`.
void keepBuiltCode(const Source &source, const Settings &settings, llvm::sys::TimePoint<> start);

} // namespace warplint
