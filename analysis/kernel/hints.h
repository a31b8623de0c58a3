#pragma once

#include "analysis/kernel/explanation.h"

#include <map>

namespace warplint::engine {

/// What is known of a scalar in a kernel's argument from outside the kernel's code, as from its
/// type. No count that is called exact rests on it.
struct Hint {
  /// In the user's words, where the code that reads it has others: "x.stride(0)" for `strides_[0]`.
  std::string name;
  /// What to assume if the launch does not tell.
  std::optional<int64_t> usual;
  /// It is the extent of a view, or a product of extents.
  bool isExtent = false;
  /// Of a size or a stride in PyTorch's accessor, its width; else 0.
  uint8_t bytes = 0;
  /// Of such a stride, how many axes follow its own.
  std::optional<unsigned> innerAxes;
};

using Hints = std::map<ArgumentPlace, Hint>;

} // namespace warplint::engine
