#pragma once

#include "analysis/report/outcome.h"

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace warplint {

/// A prediction beside what the GPU counted.
struct Measurement {
  /// The line is 0 for a whole kernel.
  Location location;
  /// The kernel's symbol.
  std::string kernel;
  /// What was counted: "global load sectors".
  std::string what;
  std::optional<uint64_t> predicted;
  std::optional<uint64_t> measured;
  /// Marked as a failure if it starts with "contradicted".
  std::string verdict;
};

/// One page that needs no other file and runs no script. `notices` stand at its top.
void writeHtml(const Outcome &outcome, llvm::raw_ostream &out,
               llvm::ArrayRef<Measurement> measurements = {},
               llvm::ArrayRef<std::string> notices = {});

} // namespace warplint
