#pragma once

#include "runtime/compare/verification.h"

namespace warplint {

/// The predicted and the measured instructions of one launch.
class Instructions {
public:
  /// `files` comes from `matchFiles`.
  Instructions(llvm::ArrayRef<const Access *> predicted, const RecordedLaunch &launch,
               llvm::ArrayRef<std::string> files);

  /// Whether the GPU ran the instructions that were counted, in their order and at their lines.
  bool areOfSameCode() const;

  /// The first instruction of `row` whose exact prediction is wrong, and how. Empty if none is.
  std::string contradictionIn(const Row &row) const;

private:
  struct Entry {
    Space space;
    Op op;
    unsigned bytes;
    Location place;
    InstructionCounts counts;

    bool isIn(const Row &row) const {
      return space == row.space && op == row.op && row.hasLineOf(place);
    }
  };

  std::vector<Entry> predicted, measured;
};

} // namespace warplint
