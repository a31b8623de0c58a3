#pragma once

#include "analysis/checks/trial.h"

namespace warplint::engine {

using BlockShape = std::array<uint32_t, 3>;

/// Runs the launch again with its threads arranged in other ways, once for each.
class Reruns {
public:
  explicit Reruns(const Context &context) : context(context) {}

  /// With blocks of this shape, as many as cover the same threads. Neighbouring lanes differ along
  /// `fastestAxis`.
  const Trial &with(const BlockShape &block, unsigned fastestAxis);

private:
  const Context &context;
  std::map<std::pair<BlockShape, unsigned>, Trial> trials;
};

} // namespace warplint::engine
