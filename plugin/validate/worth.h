#pragma once

#include "plugin/compare/prices.h"

namespace warplint {

/// What an edit gains, in the launch in which it saves most.
struct Worth {
  /// None where there are only counts.
  std::optional<double> gain;
  /// Over all launches, in nanoseconds or else in transactions. It ranks the edits of one kernel.
  double saved = 0;
  /// "about 2.4 ms become 300 us on an H100 (8 times as fast)"
  std::string text;
  /// Why it may not pay after all; empty if it does.
  std::string doubt;
};

/// `costs` are those of every kernel that the edit changes. The error says why it does not pay: no
/// launch gains `minGain` times, one loses more than 2%, or one could not start.
llvm::Expected<Worth> worthOf(llvm::ArrayRef<Costs> costs, double minGain);

/// Whether some size of block has registers for the old kernel, and not for the new.
bool startsInFewerBlocks(const Costs &costs);

} // namespace warplint
