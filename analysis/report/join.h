#pragma once

#include "analysis/report/report.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace warplint {

/// One finding for all of `parts`, which one edit would cure. It has the place and the words of the
/// most wasteful part, and a note that lists the others.
Finding joinFindings(std::vector<Finding> parts, const Report &report);

/// Drops the unwanted findings, and the unwanted parts of joined ones. Afterwards, `Finding::parts`
/// lists only the other places that a finding covers, with their words and without accesses.
void dropFindings(std::vector<Finding> &findings, const Report &report,
                  llvm::function_ref<bool(const Finding &)> isUnwanted);

/// Gives a joined finding the place and the words of the part that is nearest to `chain`, which is
/// an access and the calls that lead to it.
void standAt(Finding &finding, llvm::ArrayRef<Location> chain);

} // namespace warplint
