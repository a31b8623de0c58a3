#pragma once

#include "analysis/report/report.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace warplint {

/// The finding for all of `parts`, which one edit would cure. The most wasteful speaks for them,
/// and a note lists the others.
Finding joinFindings(std::vector<Finding> parts, const Report &report);

/// Drops the findings that are unwanted. Of a joined one it drops just such parts, and forgets the
/// rest once it has spoken for them.
void dropFindings(std::vector<Finding> &findings, const Report &report,
                  llvm::function_ref<bool(const Finding &)> isUnwanted);

} // namespace warplint
