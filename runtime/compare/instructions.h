#pragma once

#include "runtime/compare/verification.h"

namespace warplint {

/// The predicted and the measured instructions of one launch.
class Instructions {
public:
  /// `files` comes from `matchFiles`.
  Instructions(llvm::ArrayRef<const Access *> predicted, const RecordedLaunch &launch,
               llvm::ArrayRef<std::string> files);

  /// Whether the GPU ran the instructions that were counted: the same kinds at the same offsets, or
  /// else in the same order and nearly all at the same lines.
  bool areOfSameCode() const { return !places.empty(); }

  /// With the same code, the place of the prediction for `access`, as tools read line tables in
  /// ways that differ. Else its own.
  Location placeOf(const RecordedAccess &access) const;

  /// With the same code, what the instructions of `access` took.
  Counts measurementOf(const Access &access) const;

  /// The first instruction of `row` whose exact prediction is wrong, and how. Empty if none is.
  std::string contradictionIn(const Row &row) const;

private:
  struct Entry {
    Space space;
    Op op;
    unsigned bytes;
    Location place;
    InstructionCounts counts;
    const RecordedAccess *recorded = nullptr;
    const Access *prediction = nullptr;

    bool surelyRuns() const {
      return counts.certainty == Certainty::Exact && counts.totals && counts.totals->lanes != 0;
    }
    bool hasLineOf(const Entry &other) const {
      return place.line == other.place.line && place.file == other.place.file;
    }
    bool isIn(const Row &row) const {
      return space == row.space && op == row.op && row.hasLineOf(place);
    }
  };

  std::vector<size_t> alignByOffsets() const;
  std::vector<size_t> align() const;

  llvm::ArrayRef<std::string> files;
  std::vector<Entry> predicted, measured;
  std::map<const RecordedAccess *, Location> places;
  std::map<const Access *, Counts> measurements;
};

} // namespace warplint
