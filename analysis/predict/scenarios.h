#pragma once

#include "analysis/kernel/explainer.h"
#include "analysis/warp/inputs.h"

#include <llvm/ADT/ArrayRef.h>

#include <string>

namespace llvm {
class Function;
} // namespace llvm

namespace warplint::engine {

bool isKnown(const Extents &extents);
bool hasKnownSize(const Launch &launch);

/// Why no GPU would start this launch; empty if one would.
std::string whyInvalid(const Launch &launch);

/// `launches` without repeats. A launch of unknown size repeats an earlier one if it has the same
/// block, and the same values for the arguments that `code` reads.
std::vector<Launch> distinctLaunches(llvm::ArrayRef<Launch> launches, const Code &code);

/// What a kernel tells of the shape that it expects.
struct Axes {
  /// Along which axes it reads `threadIdx` and `blockIdx`.
  std::array<bool, 3> threads{}, blocks{};
  uint64_t usualThreads = 0;
};

Axes axesOf(const llvm::Function &kernel);

/// The launch with a plausible block and a small grid where it has none. The first choice is where
/// `sizeLaunch` starts; the second shows which findings rest on the choice. `assume` is left to be
/// set.
Scenario makeScenario(const Axes &axes, const Launch &launch, bool isFirstChoice);

/// What was assumed, in the user's names: `values`, which matter most, the sizes that the grid
/// follows from, and the launch's shape. "'width' = 1024", "'n' = 65536", "a grid of 256 blocks".
std::vector<std::string> describeChoice(const Scenario &scenario,
                                        llvm::ArrayRef<AssumedValue> values,
                                        const Explainer &explainer);

} // namespace warplint::engine
