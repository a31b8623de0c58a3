#pragma once

#include "runtime/compare/verification.h"

namespace warplint {

/// A row for each line, space and operation of one launch, held against the per-instruction
/// counts. `files` comes from `matchFiles`. `isWhole` says that `predicted` has every access of the
/// machine code, so that any other contradicts it.
std::vector<Row> compareLines(llvm::ArrayRef<const Access *> predicted,
                              const RecordedLaunch &launch, llvm::ArrayRef<std::string> files,
                              bool isWhole);

/// How the first of the `fields` that differs does so: "predicted 64 sectors, measured 128".
/// Empty if none does. `row` has both figures.
std::string difference(const Row &row, llvm::ArrayRef<uint64_t Counts::*> fields);

/// The same for all that per-instruction counts tell.
std::string difference(const Row &row);

} // namespace warplint
