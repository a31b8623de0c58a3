#pragma once

// Where a prediction cannot know the data, the measurement takes its place.

#include "analysis/report/outcome.h"
#include "runtime/compare/verification.h"

namespace warplint {

/// A warning for waste that the analysis could not be sure of. It lists no accesses.
std::optional<Finding> measuredWaste(const Row &row, const AnalysisOptions &options);

/// What `launch` measured for those of `predicted` that are not exact, where it can tell them from
/// their neighbours on a line. `files` comes from `matchFiles`, and `rows` from `compareLines`.
std::map<const Access *, Counts> measureAccesses(llvm::ArrayRef<const Access *> predicted,
                                                 const RecordedLaunch &launch,
                                                 llvm::ArrayRef<std::string> files,
                                                 llvm::ArrayRef<Row> rows);

/// Gives the conditional and unknown accesses of `outcome` their measured counts, and returns the
/// waste that was measured. A kernel whose code has changed gets a notice instead.
std::vector<Finding> takeMeasurements(const Verification &verification,
                                      const AnalysisOptions &options, Outcome &outcome);

/// Adds `measured` to the findings of `report`. Where an access has a warning already, that gets
/// the measurement as a note.
void addMeasuredFindings(std::vector<Finding> measured, const AnalysisOptions &options,
                         Report &report);

} // namespace warplint
