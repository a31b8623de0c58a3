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

/// Without those of unknown size that would only repeat what an earlier one shows: it has the same
/// block, and the same values for the arguments that `code` reads.
std::vector<Launch> distinctLaunches(llvm::ArrayRef<Launch> launches, const Code &code);

/// What a kernel tells of the shape that it expects.
struct Axes {
  /// Along which axes it reads `threadIdx` and `blockIdx`.
  std::array<bool, 3> threads{}, blocks{};
  uint64_t usualThreads = 0;
};

Axes axesOf(const llvm::Function &kernel);

/// The launch with a plausible shape where it has none. Counts are given for the first choice; the
/// second shows which findings rest on the choice. `assume` is left to be set.
Scenario makeScenario(const Axes &axes, const Launch &launch, bool isFirstChoice);

/// What the scenario assumes of the launch's shape: "blocks of 32x8 threads".
std::vector<std::string> shapeAssumptions(const Scenario &scenario);

/// "'n' = 1024"
std::string describe(const AssumedValue &value, const Explainer &explainer);

} // namespace warplint::engine
