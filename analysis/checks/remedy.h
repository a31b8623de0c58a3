#pragma once

#include "analysis/report/report.h"

namespace warplint::engine {

/// An edit that was tried in the model and passed, or the want of one.
struct Remedy {
  enum class Edit {
    /// No remedy passed, and there are no notes.
    None,
    /// Which thread does what: its axes, the block's shape, or the lanes that share a row.
    Axes,
    Block,
    Rows,
    /// How the data moves: through shared memory, by a library's other algorithm, or in vectors.
    Staging,
    Algorithm,
    Vector,
    /// Where the data lies.
    Layout,
  };

  /// Within a kernel, remedies with equal `edit`, `subject` and `amount` are one decision.
  Edit edit = Edit::None;
  /// The array or struct that the edit is confined to, if any.
  std::string subject;
  uint64_t amount = 0;
  std::vector<std::string> notes;
  std::vector<Repair> repairs;
};

} // namespace warplint::engine
