#include "analysis/cost/allocations.h"

#include "analysis/kernel/indices.h"
#include "analysis/report/launch_function.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace warplint::engine {

namespace {

/// Those that the grid and the block follow from. The others were chosen with no regard to memory.
Sizes sizesOfShape(const symbolic::LaunchFunction &function, const Sizes &sizes) {
  std::vector<symbolic::TermId> extents(function.grid.begin(), function.grid.end());
  llvm::append_range(extents, function.block);
  std::vector<bool> isUsed = unknownsOf(function, extents);
  Sizes kept;
  for (auto [number, unknown] : llvm::enumerate(function.unknowns))
    if (std::optional<int64_t> value = symbolic::valueIn(sizes, unknown.key);
        value && isUsed[number])
      kept.push_back({unknown.key, *value});
  return kept;
}

} // namespace

Allocations allocationsOf(const Kernel &kernel, const Scenario &scenario) {
  Allocations allocations{std::vector<double>(kernel.sites.size(), INFINITY)};
  const std::optional<uint32_t> &recorded = scenario.launch->background.recordedSharedBytes;
  allocations.dynamicSharedBytes = recorded.value_or(0);
  std::optional<symbolic::LaunchValues> values;
  for (const auto &function : scenario.launch->background.functions)
    if (!values && evaluate(*function, scenario.sizes))
      values = evaluate(*function, sizesOfShape(*function, scenario.sizes));
  if (!values)
    return allocations;
  allocations.dynamicSharedBytes = recorded.value_or(values->sharedBytes.value_or(0));
  // The size of a buffer does not follow values that the user gives for other things.
  if (scenario.launch->origin != LaunchOrigin::HostCode)
    return allocations;
  for (auto [description, bytes] : llvm::zip(kernel.descriptions, allocations.ofSites)) {
    const llvm::Value *object = description.written.object;
    std::optional<ArgumentPlace> place = object ? argumentPlaceOf(object) : std::nullopt;
    for (const symbolic::Pointer &pointer : values->pointers)
      if (place == ArgumentPlace{pointer.parameter, pointer.offset} &&
          values->bufferBytes[pointer.buffer] > 0U)
        bytes = static_cast<double>(*values->bufferBytes[pointer.buffer]);
  }
  return allocations;
}

} // namespace warplint::engine
