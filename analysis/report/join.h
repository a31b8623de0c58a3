#pragma once

#include "analysis/report/report.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace warplint {

/// The finding for all of `parts`, which one edit would cure. The most wasteful speaks for them,
/// and a note lists the others.
Finding joinFindings(std::vector<Finding> parts, const Report &report);

/// Drops the findings that are unwanted, and of a joined one just such parts. Its `parts` are then
/// the other places that it covers, with their words but no accesses.
void dropFindings(std::vector<Finding> &findings, const Report &report,
                  llvm::function_ref<bool(const Finding &)> isUnwanted);

/// Lets the part speak for a joined finding that stands at an access, or at a call that leads
/// there.
void standAt(Finding &finding, llvm::ArrayRef<Location> chain);

} // namespace warplint
