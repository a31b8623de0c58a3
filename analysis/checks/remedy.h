#pragma once

#include "analysis/checks/shared_layout.h"
#include "analysis/report/report.h"

namespace warplint::engine {

/// An edit that was tried in the model and passed, or the want of one.
struct Advice {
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
  /// Each is a way to make the edit, and better than the one before.
  std::vector<std::string> notes;
  std::vector<Remedy> remedies;
  /// For a shared array, what each note describes.
  std::vector<Layout> layouts;
  /// The struct that it takes apart, if any.
  std::string separated;
};

} // namespace warplint::engine
