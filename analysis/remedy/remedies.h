#pragma once

// The remedies for global accesses. Each gives none unless it is legal and passes its trial.

#include "analysis/pattern/records.h"
#include "analysis/pattern/strides.h"
#include "analysis/remedy/advice.h"
#include "analysis/remedy/rerun.h"

namespace warplint::engine {

// Which thread does what, in thread_remedies.cpp.

/// CUB's transposing algorithms, for its direct ones.
std::optional<Advice> changeAlgorithm(const CountedLaunch &launch, unsigned number);
std::optional<Advice> widenBlock(const CountedLaunch &launch, Reruns &reruns, unsigned number);
/// Swaps x with y or z; or if that spoils as much as it cures, stages a tile.
std::optional<Advice> swapAxes(const CountedLaunch &launch, Reruns &reruns, unsigned number);
/// The same for an index that is not the thread's own, such as a block's or a quotient.
std::optional<Advice> exchangeIndices(const CountedLaunch &launch, unsigned number);
/// Lets lanes share the row that one thread walks.
std::optional<Advice> shareRows(const CountedLaunch &launch, unsigned number);
/// The same for a row that starts at a loaded offset. It has no trial.
std::optional<Advice> shareRaggedRows(const CountedLaunch &launch, unsigned number,
                                      const Walk &walk);
/// Lets lanes share the record of `extent` bytes that one thread copies in several vectors.
std::optional<Advice> narrowCopy(const CountedLaunch &launch, unsigned number, uint64_t extent);

// Where the data lies, in data_remedies.cpp.

/// A struct of arrays, for an array of structs of plain fields.
std::optional<Advice> separateFields(const CountedLaunch &launch, unsigned number);
/// Stores the array transposed, or packed if only one column of it is used.
std::optional<Advice> transposeArray(const CountedLaunch &launch, unsigned number);
/// The same for a library's view, whose layout is a parameter of its type.
std::optional<Advice> changeView(const CountedLaunch &launch, unsigned number);
/// Copies whole words between global and shared memory, where a warp's records are adjacent.
std::optional<Advice> stageRecords(const CountedLaunch &launch, unsigned number, uint64_t extent);
/// Pads rows of `rowBytes`, whose length is called `pitch`, to whole sectors.
std::optional<Advice> padToSectors(const CountedLaunch &launch, unsigned number, uint64_t rowBytes,
                                   const std::string &pitch);
std::optional<Advice> shiftToSector(const CountedLaunch &launch, unsigned number);

// How a record moves, in vectors.cpp.

struct Widening {
  std::optional<Advice> advice;
  /// It leaves the access below the threshold.
  bool isCure = false;
  /// If alignment is all that stands in the way, what the addresses are multiples of; else 0.
  uint64_t looseAlignment = 0;
};

Widening widenAccess(const CountedLaunch &launch, unsigned number, const Siblings &siblings);

} // namespace warplint::engine
