#pragma once

#include "project/source.h"
#include "support/observations.h"

#include <optional>

namespace warplint {

/// What a compile of `source` depends on: the contents of each file in `rule`, which is what `-MD`
/// wrote, and the other places in which it may have looked for them. Those files become inputs of
/// this run. A file of an edited tree stands for its original. Nothing if the rule names none, or
/// one has changed since the compile's `start`.
std::optional<Observations> observeCompile(llvm::StringRef rule, const Source &source,
                                           llvm::sys::TimePoint<> start);

} // namespace warplint
