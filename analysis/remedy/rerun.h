#pragma once

#include "analysis/remedy/trial.h"

namespace warplint::engine {

using BlockShape = std::array<uint32_t, 3>;

/// Runs the launch again with its threads arranged in other ways, once for each.
class Reruns {
public:
  explicit Reruns(const CountedLaunch &launch) : launch(launch) {}

  /// The trial with blocks of this shape, and enough of them to cover the same threads.
  /// Neighbouring lanes differ along `fastestAxis`.
  const Trial &with(const BlockShape &block, unsigned fastestAxis);

private:
  const CountedLaunch &launch;
  std::map<std::pair<BlockShape, unsigned>, Trial> trials;
};

} // namespace warplint::engine
